"""Sentences and documents compared by their content words, in time linear in the text."""

from functools import cache, cached_property

import numpy as np
from numba import njit

from pobrl.editing.english import FUNCTION_WORDS, REPORTING
from summ_env.encoding import Sentences, changes, owners
from summ_env.tokens import FLAG_BITS, word_ids
from summ_env.vocabulary import VOCABULARY_SIZE


@cache
def _rarity() -> np.ndarray:
    """A weight for each id, and one last for all unknown words. Ids rise as words get rarer."""
    weights = np.log1p(np.minimum(np.arange(VOCABULARY_SIZE + 1), 3000) / 10)
    weights[word_ids(FUNCTION_WORDS | REPORTING | {"mr"})] = 0
    return weights / weights.max()


class Terms:
    """The distinct content words of each sentence, weighted by rarity. Arrays are per term."""

    def __init__(self, text: Sentences) -> None:
        self._cluster = owners(text.sentence_start)
        self._document = owners(text.document_start())
        self.token, self.word, self.introducer, self.start = _terms(
            text.tokens, text.token_start, self._cluster, self._document, _rarity()
        )
        self.sentence, self._id = owners(self.start), text.tokens[self.token] >> FLAG_BITS
        self._rarity = _rarity().take(self._id, mode="clip")
        self.spread = np.bincount(self.word)[self.word]  # the sentences that have the word
        self._sentences = np.diff(text.sentence_start)[self._cluster[self.sentence]]
        # A word that is in most sentences says little about which fact one of them states.
        self.weight = self._rarity * (1 - np.maximum(self.spread - 2, 0) / self._sentences)
        self.weights = self.by_sentence(self.weight)

    def relevance(self, queries: Sentences) -> np.ndarray:
        """How well each sentence matches its cluster's query."""
        cluster = owners(queries.token_start[queries.sentence_start])
        keys = self._cluster[self.sentence] << 32 | self._id
        asked = np.isin(keys, cluster << 32 | queries.tokens >> FLAG_BITS)
        return self.by_sentence(asked * self._rarity * np.log1p(self._sentences / self.spread))

    def echo(self, prominence: np.ndarray) -> np.ndarray:
        """The share of each sentence's terms that other documents have in prominent sentences."""
        each = prominence[self.sentence]
        elsewhere = (
            np.bincount(self.word, each)[self.word]
            - np.bincount(self.introducer, each)[self.introducer]
        )
        return self.share(np.minimum(elsewhere, 1))

    @cached_property
    def kinship(self) -> np.ndarray:
        """Each document's cosine with the sum of the others, mostly by their rare words."""
        firsts, same = np.unique(self.introducer, return_inverse=True)
        word, document = self.word[firsts], self._document[self.sentence[firsts]]
        value = np.bincount(same, self._rarity**3)
        value = value / np.sqrt(np.bincount(document, value**2))[document]
        with_all = np.bincount(
            document, value * np.bincount(word, value)[word], self._document[-1] + 1
        )
        cluster = self._cluster[changes(self._document)]
        square = np.bincount(cluster, with_all)[cluster]
        return np.maximum(with_all - 1, 0) / np.sqrt(np.maximum(square - 2 * with_all + 1, 1))

    def share(self, values: np.ndarray) -> np.ndarray:
        """The weighted mean of ``values`` over each sentence's terms, drawn toward 0 if few."""
        return self.by_sentence(self.weight * values) / (self.weights + 3)

    def by_sentence(self, values: np.ndarray) -> np.ndarray:
        """The sum, over each sentence's terms, of a value for each."""
        return np.bincount(self.sentence, values, len(self._cluster))


@njit(cache=True)
def _terms(
    tokens: np.ndarray,
    starts: np.ndarray,
    cluster: np.ndarray,
    document: np.ndarray,
    rarity: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each term's first token, and the first terms for its word in its cluster and its document.

    Last come the offsets of each sentence's terms.
    """
    found, start = np.empty((4, len(tokens)), np.int64), np.zeros(len(starts), np.int64)
    token, word, introducer, sentence = found[0], found[1], found[2], found[3]
    latest = np.zeros(len(rarity) + len(tokens), np.int32)  # each id's last term, from 1
    count = 0
    for s in range(len(document)):
        for t in range(starts[s], starts[s + 1]):
            id = tokens[t] >> FLAG_BITS
            if rarity[min(id, len(rarity) - 1)] > 0 and latest[id] <= start[s]:
                last = latest[id] - 1
                token[count], sentence[count] = t, s
                in_cluster = last >= 0 and cluster[sentence[last]] == cluster[s]
                in_document = last >= 0 and document[sentence[last]] == document[s]
                word[count] = word[last] if in_cluster else count
                introducer[count] = introducer[last] if in_document else count
                count += 1
                latest[id] = count
        start[s + 1] = count
    return token[:count], word[:count], introducer[:count], start
