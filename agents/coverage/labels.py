"""What the reader predicts: how many times the reference has each n-gram of the cluster."""

from typing import NamedTuple

import numpy as np

from agents.coverage.ngrams import Counted, find
from summ_env.encoding import Sentences

USE_EDGES = np.array([0, 1, 2, 3, 4, 6, 9, 15, 31])
"""Uses of an n-gram fall into bands: the 1st, 2nd, 3rd, 4th, 5th–6th, 7th–9th, and so on."""
BANDS = len(USE_EDGES) - 1
BAND_OF_USE = np.repeat(np.arange(BANDS), np.diff(USE_EDGES))

OPENING = 80
"""The reference's first so many tokens stand for the short summary that a word limit calls for."""
OUTPUTS = 2 * BANDS  # for each band: in the whole reference, and in its opening


class Labels(NamedTuple):
    matched: np.ndarray  # (unigrams + bigrams, BANDS, 2): the share of a band's uses that match
    possible: np.ndarray  # (unigrams + bigrams, BANDS): whether the source has that many uses
    length: np.ndarray  # (clusters,) tokens in a reference


def label(source: Counted, references: Sentences) -> Labels:
    """Label the source's n-grams, averaging over each cluster's references."""
    gold = Counted(references)
    words = find(source.unigrams.keys, gold.cluster << 32 | gold.word)
    following = np.where(gold.ends_sentence, -1, np.roll(words, -1))
    pairs = find(source.bigrams.keys, np.where(following < 0, -1, words << 32 | following + 1))
    grams = np.concatenate([words, np.where(pairs < 0, -1, pairs + len(source.unigrams.keys))])
    keys = np.tile(gold.document, 2) << 32 | grams

    count = np.concatenate([source.unigrams.count, source.bigrams.count])
    matched = np.zeros((len(count), BANDS, 2))
    for i, reach in enumerate([np.inf, OPENING]):
        within = (grams >= 0) & np.tile(gold.position < reach, 2)
        found, uses = np.unique(keys[within], return_counts=True)
        share = np.clip((uses[:, None] - USE_EDGES[:-1]) / np.diff(USE_EDGES), 0, 1)
        np.add.at(matched[..., i], found & 0xFFFFFFFF, share)
    matched /= gold.documents[source.cluster[source.first_use], None, None]
    possible = (count * source.is_whole)[:, None] > USE_EDGES[:-1]
    return Labels(matched, possible, gold.cluster_length / gold.documents)
