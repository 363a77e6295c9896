"""Extractive summarization as a Gymnasium environment."""

import copy
from typing import Any

import gymnasium as gym
import numpy as np

from summ_env.errors import InputError
from summ_env.mdp import Observation
from summ_env.oracle import oracle_actions
from summ_env.pictures import RENDER_MODES, render
from summ_env.rewards import ROUGES
from summ_env.task import Task

_ROW = np.zeros(1, np.int64)


class SummarizationEnv(gym.Env):
    """Build a summary of a cluster of documents by picking its sentences one at a time.

    ## Actions

    Action i picks sentence i, and the last action is STOP. These are masked: empty slots, picked
    sentences and their duplicates, sentences longer than the words left, and STOP while the
    summary is empty and a sentence is legal. Some action is always legal. The mask is in the
    observation, in ``info["action_mask"]`` (int8, for ``Discrete.sample``) and in
    ``action_masks()``.

    ## Observations

    The state ⟨R, S⟩ of the paper, as a ``Dict`` of 1-D arrays. Nothing comes from the reference.

    | key | length | holds | padding |
    |---|---|---|---|
    | `tokens` | `max_tokens` | `word_id << 8 \\| flags`, sentences end to end | 0 |
    | `sentence_tokens` | `max_sentences` | Each sentence's tokens | 0 |
    | `sentence_words` | `max_sentences` | Its words, counted at white space | 0 |
    | `sentence_document` | `max_sentences` | Its document, from 0 | 0 |
    | `picks` | `max_sentences` | The actions so far, in order | -1 |
    | `words_left` | 1 | What is left of `words`, or -1 with no limit | |
    | `action_mask` | `max_sentences` + 1 | 1 for each legal action | |

    A larger cluster keeps the leading sentences of every document, in even shares of tokens.

    ## Rewards

    | reward | for pick number k | added at the end |
    |---|---|---|
    | `importance` | ROUGE-L F1 against reference sentence k, 0 past the last | ROUGE-1 F1 |
    | `redundancy` | The highest ROUGE-L precision against an earlier pick | ROUGE-1 F1 |
    | `precision` | ROUGE-L precision against reference sentence k | ROUGE-1 F1 |
    | `gain` | The change in the summary's ROUGE-1 + ROUGE-2 F1 | 0 |

    The summary is scored in reading order, and scores are averaged over the references.

    ## Episode start

    ``reset`` draws a cluster at random, or takes the one in ``options={"index": i}``. It does not
    draw one with no reference or no sentence that fits; there is a warning if over 1% are such.

    ## Episode end

    An episode is terminated, never truncated: by STOP, by the limit on sentences, when no sentence
    is legal after a pick, or by a masked action, which earns nothing.

    ## Info

    ``action_mask``, ``index`` (the cluster's), ``left_out`` (sentences that the spaces had no room
    for) and ``invalid_action``. The last step adds ``rouge1``, ``rouge2`` and ``rougeL``, as F1.

    ## Arguments

    - ``data``, ``split``: a corpus name, a path, or clusters in memory, and the part to use.
    - ``reward``: a name above, or a callable that takes a ``summ_env.Step`` and returns a number.
    - ``words``, ``sentences``: hard limits on the summary.
    - ``max_tokens``, ``max_sentences``: the sizes of the spaces.
    - ``render_mode``: ``"ansi"`` or ``"human"`` for text, ``"rgb_array"`` for a bar a sentence.

    ## Version history

    - v0: the first version.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **settings: Any) -> None:
        self.task = Task(1, **settings)
        self.render_mode, self.summary_limits = render_mode, self.task.limits
        self.observation_space = self.task.observation_space
        self.action_space = gym.spaces.Discrete(self.task.episodes.stop + 1)

    def __deepcopy__(self, memo: dict[int, Any]) -> "SummarizationEnv":
        """A copy that goes on from the same state, and shares the corpus."""
        memo[id(self.spec)] = self.spec
        twin = copy.copy(self)
        twin.__dict__ = copy.deepcopy(self.__dict__, memo)  # the task comes first, and fills memo
        return twin

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if options and "index" in options:
            cluster = self.task.episodes.checked(options["index"])
            if cluster.shape != (1,):
                raise InputError(f"index must be one number, not {options['index']}")
        else:
            cluster = np.array([self.task.draw(self.np_random)])
        self.task.reset(_ROW, cluster)
        return self._report()

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        reward = self.task.step(action).item()
        observation, info = self._report()
        return observation, reward, ROUGES[0] in info, False, info

    def _report(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observation = self.task.episodes.observe(0)
        index, left_out, done, invalid = self.task.episodes.state.progress.item()[:4]
        info = {
            "action_mask": observation["action_mask"].copy(),
            "index": index,
            "left_out": left_out,
            "invalid_action": invalid,
        }
        if done:
            info.update(zip(ROUGES, self.task.scorer.rouge[0].tolist(), strict=True))
        return observation, info

    def action_masks(self) -> np.ndarray:
        """True for each legal action, as sb3-contrib asks."""
        return self.task.episodes.state.action_mask[0].astype(bool)

    def oracle_action(self) -> int:
        """The legal action that adds most to ROUGE-1 + ROUGE-2 F1. It reads the reference."""
        return oracle_actions(self.task.episodes, self.task.scorer).item()

    def render(self) -> Any:
        return render(self.task.episodes, 0, self.render_mode)
