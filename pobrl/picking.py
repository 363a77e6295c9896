"""A blend's own picks for a user: fill the length asked for, and record each verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from summ_env.encoding import EncodedCorpus
from summ_env.mdp import LARGEST, Episodes
from summ_env.rollouts import play

_WORDS_A_SENTENCE = 30


class Limits(NamedTuple):
    """The length that the user asked for."""

    words: int | None
    sentences: int | None

    def in_words(self) -> int | None:
        """Agents know of no limit in sentences, so one is shown to them in words."""
        return self.words or (self.sentences and min(_WORDS_A_SENTENCE * self.sentences, LARGEST))


class Why(NamedTuple):
    """The blend's view of a sentence that is in the summary."""

    importance: float | None = None
    redundancy: float | None = None
    lam: float | None = None


@dataclass
class Selection:
    """The sentences chosen from one cluster, by their indices, and what the editor has to add."""

    picks: dict[int, Why]  # in the order to print them
    trimmed: dict[int, int] = field(default_factory=dict)  # a start moved, as past a dateline
    copies: dict[int, list[int]] = field(default_factory=dict)  # what each pick displaced
    strays: Sequence[int] = ()  # documents
    notices: Sequence[str] = ()


def blend_picks(
    agent: Any,
    corpus: EncodedCorpus,
    words: ArrayLike | None,
    sentences: ArrayLike | None,
    only: list[int] | None = None,
) -> list[dict[int, Why]]:
    """Each cluster's picks as made, from ``only`` if given.

    Under a limit, STOP is masked for as long as a sentence fits.
    """

    def act(episodes: Episodes) -> list[dict[int, Why]]:
        picks: list[dict[int, Why]] = [{} for _ in episodes.done]
        while len(running := np.flatnonzero(~episodes.done)):
            observation, progress = episodes.observe(running), episodes.state.progress[running]
            if words is None and sentences is not None:
                left = _WORDS_A_SENTENCE * (progress["sentence_limit"] - progress["picks"])
                observation["words_left"][:, 0] = np.minimum(left, LARGEST)
            masks = observation["action_mask"].astype(bool)
            if only is not None:
                masks &= np.isin(np.arange(masks.shape[1]), only)
            if words is not None or sentences is not None:
                masks[:, -1] = ~masks[:, :-1].any(axis=1)
            verdict = agent.weigh(observation, masks)
            actions = np.full(len(picks), episodes.stop)
            actions[running] = verdict.action
            for i, (row, pick) in enumerate(zip(running, verdict.action.tolist(), strict=True)):
                if pick != episodes.stop:
                    parts = verdict.importance[i, pick], verdict.redundancy[i, pick], verdict.lam[i]
                    picks[row][pick] = Why(*map(float, parts))
            episodes.step(actions)
        return picks

    return play(act, corpus, words, sentences)
