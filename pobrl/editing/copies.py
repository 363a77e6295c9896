"""The near-copies of each pick that a summary leaves out, to show beside it."""

import numpy as np
from numba import njit

from pobrl.search.draft import Draft, likeness
from summ_env.mdp import NONE

_SHOWN, _LEAST_LIKENESS = 10, 0.24


def displaced(draft: Draft, picks: list[int]) -> dict[int, list[int]]:
    """Each pick's, closest first."""
    like, closest = _closest(draft)
    copies: dict[int, list[int]] = {pick: [] for pick in picks}
    found = (-like).argsort(kind="stable")[: np.count_nonzero(like >= _LEAST_LIKENESS)]
    for copy, pick in zip(found.tolist(), closest[found].tolist(), strict=True):
        if copy not in copies and len(copies[pick]) < _SHOWN:
            copies[pick].append(copy)
    return copies


@njit(cache=True)
def shared_with(draft: Draft, s: int) -> np.ndarray:
    """The weight of the terms that each sentence has in common with ``s``."""
    sentences, own = draft.sentences, draft.sentences[s]
    first, end = sentences[0].term_start, sentences[-1].term_end
    had, shared = np.zeros(end - first, np.bool_), np.zeros(len(sentences))
    for i in range(own.term_start, own.term_end):
        had[draft.terms[i].word - first] = True
    for i in range(first, end):
        shared[draft.terms[i].sentence] += draft.terms[i].weight * had[draft.terms[i].word - first]
    return shared


@njit(cache=True)
def _closest(draft: Draft) -> tuple[np.ndarray, np.ndarray]:
    """How like its closest pick each sentence is, and which that is."""
    sentences, terms = draft.sentences, draft.terms
    like, closest = np.zeros(len(sentences)), np.zeros(len(sentences), np.int64)
    shared, owner = np.zeros(len(sentences)), np.full(len(sentences), NONE)
    for s, own in enumerate(sentences):
        for term in terms[own.term_start : own.term_end]:
            j = draft.holders[term.word]
            while j != NONE:
                pick, j = terms[j].sentence, terms[j].next
                shared[pick], owner[pick] = term.weight + shared[pick] * (owner[pick] == s), s
                now = likeness(own, sentences[pick], shared[pick])
                now = np.inf if own.twin == sentences[pick].twin else now
                if now > like[s]:
                    like[s], closest[s] = now, pick
    return like, closest
