"""Picks made with the reference in hand: the greedy oracle, and the paper's labels."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from summ_env.encoding import EncodedCorpus, Sentences
from summ_env.mdp import Episodes, read_only
from summ_env.overlap import f1, lcs
from summ_env.rewards import Scorer, word_places
from summ_env.rollouts import play


class Transition(NamedTuple):
    """One step of a trajectory."""

    observation: Any
    action: int
    reward: float
    next_observation: Any
    terminated: bool


def oracle_actions(episodes: Episodes, scorer: Scorer) -> np.ndarray:
    """In each row, the legal action that adds most to ROUGE-1 + ROUGE-2 F1. STOP adds nothing."""
    mask = episodes.state.action_mask
    gains = scorer.gains(episodes.state.sentence, mask)
    stop = np.full((len(gains), 1), 1e-12)  # so that STOP beats a sentence that adds nothing
    return np.where(mask, np.hstack([gains, stop]), -np.inf).argmax(axis=1)


def greedy_oracle(
    corpus: EncodedCorpus, words: ArrayLike | None = None, sentences: ArrayLike | None = None
) -> list[list[int]]:
    """For each cluster, the picks of ``oracle_actions``. The limits are as for ``rollout``."""

    def act(episodes: Episodes) -> list[list[int]]:
        rows = np.arange(len(episodes.corpus))
        scorer = Scorer(episodes.corpus, len(rows), episodes.stop)
        scorer.reset(rows, rows)
        while not episodes.done.all():
            episodes.step(oracle_actions(episodes, scorer))
            scorer.step(episodes.state.progress)
        return episodes.picks()

    return play(act, corpus, words, sentences)


def oracle_trajectories(
    env: gym.Env, indices: Iterable[int] | None = None
) -> Iterator[list[Transition]]:
    """The oracle's episode on each cluster (default: all), seen through any wrappers of ``env``."""
    inner: Any = env.unwrapped
    for index in range(len(inner.task.corpus)) if indices is None else indices:
        observation, _ = env.reset(options={"index": index})
        trajectory, done = [], False
        while not done:
            action = inner.oracle_action()
            after, reward, terminated, truncated, _ = env.step(action)
            trajectory.append(Transition(observation, action, float(reward), after, terminated))
            observation, done = after, terminated or truncated
        yield trajectory


def rouge_l_labels(corpus: EncodedCorpus) -> list[list[int]]:
    """§4.1: for each sentence of the first reference, the closest sentence by ROUGE-L F1.

    A sentence already chosen and its duplicates are passed over, so the labels are legal actions.
    """
    source = Sentences(*map(read_only, corpus.source))
    gold = Sentences(*map(read_only, corpus.references))
    twin, places = read_only(corpus.twin), word_places(corpus)
    return [_labels(source, gold, twin, c, places).tolist() for c in range(len(corpus))]


@njit(cache=True)
def _labels(
    source: Sentences, gold: Sentences, twin: np.ndarray, cluster: int, places: np.ndarray
) -> np.ndarray:
    first, last = source.sentence_start[cluster], source.sentence_start[cluster + 1]
    opening = gold.sentence_start[cluster]
    labels, count = np.empty(last - first, np.int64), 0
    used = np.zeros(last - first, np.bool_)
    for g in range(opening, gold.sentence_start[cluster + 1]):
        if gold.document[g] != gold.document[opening]:
            break
        target = gold.tokens[gold.token_start[g] : gold.token_start[g + 1]]
        best, highest = first, -1.0
        for s in range(first, last):
            if not used[twin[s]]:
                sentence = source.tokens[source.token_start[s] : source.token_start[s + 1]]
                score = f1(lcs(sentence, target, places), len(sentence), len(target))
                if score > highest:
                    best, highest = s, score
        if highest >= 0:
            labels[count], used[twin[best]] = best - first, True
            count += 1
    return labels[:count]
