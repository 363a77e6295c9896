"""What the single and vector environments share: corpus, spaces, episodes and rewards."""

import copy
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces

from summ_env.cache import load_encoded
from summ_env.cluster import Cluster
from summ_env.encoding import EncodedCorpus
from summ_env.errors import InputError
from summ_env.mdp import LARGEST, NONE, OBSERVATION_KEYS, Episodes
from summ_env.rewards import Scorer


@dataclass(frozen=True)
class Step:
    """What a user's reward is told about one legal action."""

    cluster: Cluster
    sentences: list[str]  # all of the cluster's
    picks: list[int]  # indices into ``sentences`` in the order made, with this step's
    pick: int | None  # this step's, or None for STOP
    done: bool

    @property
    def summary(self) -> str:
        """The picks so far in reading order, one a line."""
        return "\n".join(self.sentences[pick] for pick in sorted(self.picks))


Reward = str | Callable[[Step], float]


class Task:
    """``rows`` episodes of a fixed size, with rewards. ``SummarizationEnv`` lists the arguments."""

    def __init__(
        self,
        rows: int,
        data: Any = "sample",
        split: str | None = None,
        reward: Reward = "importance",
        words: int | None = None,
        sentences: int | None = None,
        max_tokens: int = 640,
        max_sentences: int = 64,
    ) -> None:
        self.corpus = corpus = load_encoded(data, split)
        if not len(corpus):
            raise InputError("the corpus has no clusters")
        self.limits = words, sentences
        sizes = {"max_tokens": max_tokens, "max_sentences": max_sentences}
        self.episodes = Episodes(corpus, np.zeros(rows, int), words, sentences, **sizes)
        self.own_reward = reward if callable(reward) else None
        self.scorer = Scorer(corpus, rows, max_sentences, "gain" if callable(reward) else reward)
        self._texts: dict[int, tuple[Cluster, list[str]]] = {}
        self._drawn = _rewarding(corpus, words, max_tokens, self.own_reward is None)

        low = dict.fromkeys(OBSERVATION_KEYS, 0) | {"picks": NONE, "words_left": NONE}
        high = dict.fromkeys(OBSERVATION_KEYS, LARGEST)
        high |= {"picks": max_sentences - 1, "action_mask": 1}
        self.observation_space = spaces.Dict(
            {
                key: spaces.Box(low[key], high[key], array.shape, array.dtype.type)
                for key, array in self.episodes.observe(0).items()
            }
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> "Task":
        """A copy with its own episodes that shares the corpus and all else that never changes."""
        shared = [self._drawn, self.observation_space]
        memo.update({id(x): x for x in shared + self.episodes.shared() + self.scorer.shared()})
        twin = copy.copy(self)
        twin.__dict__ = copy.deepcopy(self.__dict__, memo)
        return twin

    def draw(self, rng: np.random.Generator) -> int:
        """A cluster at random, from those on which a reward can be earned."""
        return self._drawn[int(rng.random() * len(self._drawn))]

    def reset(self, rows: np.ndarray, clusters: np.ndarray) -> None:
        """Start each of ``rows`` on its cluster."""
        self.episodes.reset(rows, clusters)
        self.scorer.reset(rows, clusters)
        if self.own_reward is not None:
            for row, index in zip(rows.tolist(), clusters.tolist(), strict=True):
                self._texts[row] = self.corpus.cluster(index), self.corpus.texts(index)

    def step(self, actions: Any) -> np.ndarray:
        """Take one action in each row, and return the rewards."""
        self.episodes.step(actions)
        progress = self.episodes.state.progress
        rewards = self.scorer.step(progress)
        if self.own_reward is not None:
            for row, (now, picks) in enumerate(zip(progress, self.episodes.picks(), strict=True)):
                pick = None if now["picked"] == NONE else picks[-1]
                if pick is not None or (now["ended"] and not now["invalid"]):
                    step = Step(*self._texts[row], picks, pick, bool(now["done"]))
                    rewards[row] = self.own_reward(step)
                    if not np.isfinite(rewards[row]):
                        raise InputError(f"the reward on {step.cluster.id} was {rewards[row]}")
        return rewards


def _rewarding(
    corpus: EncodedCorpus, words: int | None, max_tokens: int, needs_reference: bool
) -> np.ndarray:
    """The clusters on which a reward can be earned, or all if none. Warns if many cannot."""
    source = corpus.source
    fits = (source.words <= (words or LARGEST)) & (np.diff(source.token_start) <= max_tokens)
    usable = np.diff(np.searchsorted(np.flatnonzero(fits), source.sentence_start)) > 0
    if needs_reference:
        usable &= np.diff(corpus.references.sentence_start) > 0
    lack = f"no {'reference or no ' if needs_reference else ''}sentence that fits"
    if not usable.any():
        warnings.warn(f"Nothing can be learned here: every cluster has {lack}.", stacklevel=2)
        return np.arange(len(corpus))
    if usable.mean() < 0.99:
        count = f"{len(corpus) - usable.sum()} of {len(corpus)}"
        warnings.warn(f"{count} clusters have {lack}, so reset skips them.", stacklevel=2)
    return np.flatnonzero(usable)
