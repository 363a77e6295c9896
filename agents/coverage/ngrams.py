"""A text's distinct n-grams, and what counting can tell about each."""

from functools import cached_property

import numpy as np

from summ_env.encoding import Sentences, changes, owners
from summ_env.tokens import FLAG_BITS

NGRAM_FEATURES = 9


def log(values: np.ndarray, centre: float) -> np.ndarray:
    """A count as a feature: ln(1 + x), less a typical value."""
    return np.log(np.add(values, 1, dtype=np.float32)) - np.float32(centre)


def find(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each wanted key among the sorted ``keys``, or -1."""
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


class NGrams:
    """Tokens grouped by the n-gram that starts at each. Ids ascend from cluster to cluster."""

    def __init__(self, keys: np.ndarray) -> None:
        self.order = np.argsort(keys, kind="stable")  # (tokens,) by n-gram, then by position
        self.opens = changes(keys[self.order])
        self.start = np.flatnonzero(self.opens)  # (n-grams,) offsets into ``order``
        self.first = self.order[self.start]  # (n-grams,) the token where each is first seen
        self.keys = keys[self.first]
        self.count = np.diff(self.start, append=len(keys))
        self.of_token = np.empty(len(keys), np.int64)
        self.of_token[self.order] = np.cumsum(self.opens) - 1

    def total(self, values: np.ndarray) -> np.ndarray:
        """The sum of a value over each n-gram's tokens."""
        return np.bincount(self.of_token, values, len(self.start))

    def least(self, values: np.ndarray) -> np.ndarray:
        """The least of a value over each n-gram's tokens."""
        return np.minimum.reduceat(values[self.order], self.start)

    def spread(self, places: np.ndarray) -> np.ndarray:
        """In how many places (sentences or documents, given for each token) each n-gram is."""
        return np.add.reduceat(self.opens | changes(places[self.order]), self.start, dtype=np.int32)


class Counted:
    """Clusters with their tokens placed and their n-grams counted. Arrays are per token."""

    def __init__(self, text: Sentences) -> None:
        self.text = text
        self.word = (text.tokens >> FLAG_BITS).astype(np.int64)
        self.sentence = owners(text.token_start)
        self.cluster_of_sentence = owners(text.sentence_start)
        self.cluster = self.cluster_of_sentence[self.sentence]
        self.cluster_start = text.token_start[text.sentence_start]  # (clusters + 1,)
        self.cluster_length = np.diff(self.cluster_start)  # (clusters,)

        # Documents are numbered through the whole batch.
        bounds = text.document_start()
        openers = bounds[:-1]
        self.document = owners(bounds)[self.sentence]
        self.document_length = np.diff(text.token_start[bounds])[self.document]
        self.position = np.arange(len(self.word)) - text.token_start[openers][self.document]
        self.sentence_position = self.sentence - openers[self.document]
        document_start = np.searchsorted(openers, text.sentence_start)
        self.document_number = self.document - document_start[self.cluster]
        self.documents = np.diff(document_start)  # (clusters,)

        self.ends_sentence = np.zeros(len(self.word), bool)
        self.ends_sentence[text.token_start[1:] - 1] = True
        self.unigrams = NGrams(self.cluster << 32 | self.word)
        self.bigrams = self.extend(self.unigrams)

        # These two run over the unigrams and then the bigrams, as the reader's outputs do.
        self.first_use = np.concatenate([self.unigrams.first, self.bigrams.first])
        self.is_whole = ~self.ends_sentence[self.first_use]  # not a bigram cut by a sentence's end
        self.is_whole[: len(self.unigrams.first)] = True

    def extend(self, shorter: NGrams) -> NGrams:
        """Each n-gram with the one that starts a token later, or with the sentence's end."""
        following = np.where(self.ends_sentence, 0, np.roll(shorter.of_token, -1) + 1)
        return NGrams(shorter.of_token << 32 | following)

    @cached_property
    def features(self) -> tuple[np.ndarray, np.ndarray]:
        """``(n-grams, NGRAM_FEATURES)`` for the unigrams, and for the bigrams."""
        earliness = np.exp(-self.position / 100)
        tables = []
        for grams in self.unigrams, self.bigrams:
            cluster, documents = self.cluster[grams.first], grams.spread(self.document)
            columns = [
                2 * log(grams.count, 1),
                2 * log(grams.count * 500 / self.cluster_length[cluster], 1),
                3 * log(documents, 0.8),
                3 * documents / self.documents[cluster] - 1.5,
                2 * log(grams.spread(self.sentence), 1),
                log(grams.least(self.position), 4),
                log(grams.least(self.sentence_position), 1.3),
                2 * log(grams.total(earliness), 0.5),
                self.document_number[grams.first] == 0,
            ]
            tables.append(np.stack(columns, axis=1, dtype=np.float32))
        return tables[0], tables[1]
