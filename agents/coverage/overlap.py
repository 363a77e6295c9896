"""How many of each sentence's n-grams are expected to match the reference (eq. 12)."""

from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from numba import njit
from torch import Tensor

from agents.coverage.labels import BAND_OF_USE, BANDS
from agents.coverage.reader import Readings
from agents.state import State


class Overlap(NamedTuple):
    """Expected matches as ``(2, batch, sentences)``: of unigrams, and of bigrams."""

    alone: Tensor  # if the summary had nothing else
    added: Tensor  # on top of the summary so far; for a picked sentence, what it added then


def expected_overlap(
    readings: Readings, rows: np.ndarray, state: State, brevity: Tensor
) -> Overlap:
    """``rows`` says which of the ``readings`` each row of ``state`` is.

    ``brevity`` is ``(batch, 1)``: 0 to match the whole reference, up to 1 for its opening alone.
    """
    entries, start = _entries(
        readings.grams, readings.gram_start, readings.token_start, rows, state.lengths, state.picks
    )
    device = readings.chance.device
    sums = F.embedding_bag(
        torch.as_tensor(entries, device=device),
        readings.chance.view(-1, 2),
        torch.as_tensor(start, device=device),
        mode="sum",
    )
    whole, opening = sums.view(2, 2, *state.lengths.shape, 2).unbind(-1)
    return Overlap(*whole.lerp(opening, brevity))


@njit(cache=True)
def _entries(
    grams: np.ndarray,
    gram_start: np.ndarray,
    token_start: np.ndarray,
    rows: np.ndarray,
    lengths: np.ndarray,
    picks: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The entry of ``chance`` that each token would use, and where each sentence's entries start.

    Both run over (alone or added, unigram or bigram, row, sentence).
    """
    batch, slots = lengths.shape
    start = np.empty(4 * batch * slots + 1, np.int32)
    start[0] = 0
    for i in range(len(start) - 1):
        start[i + 1] = start[i] + lengths[i // slots % batch, i % slots]
    entries = np.empty(start[-1], np.int32)
    used = np.zeros(gram_start[-1], np.int32)
    for run in range(4 * batch):
        added, n, row = run // (2 * batch), run // batch % 2, run % batch
        bounds, base = start[run * slots : (run + 1) * slots + 1], gram_start[rows[row]]
        text = grams[n, token_start[rows[row]] : token_start[rows[row] + 1]]
        picked = 0
        while added and picked < slots and picks[row, picked] >= 0:
            picked += 1
        done = np.zeros(slots, np.bool_)
        for turn in range(picked + slots):  # the picks in order, and then every other sentence
            s = picks[row, turn] if turn < picked else turn - picked
            if done[s]:
                continue
            done[s] = True
            for t in range(bounds[s], bounds[s + 1]):
                gram = base + text[t - bounds[0]]
                entries[t] = gram * BANDS + BAND_OF_USE[min(used[gram], len(BAND_OF_USE) - 1)]
                used[gram] += 1
            if turn >= picked:
                for t in range(bounds[s], bounds[s + 1]):
                    used[base + text[t - bounds[0]]] -= 1
        for gram in text:
            used[base + gram] = 0
    return entries, start[:-1]
