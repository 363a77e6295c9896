"""What the judge is told of each token and sentence, besides which words they are."""

from typing import NamedTuple

import numpy as np
from numba import njit

from pobrl.editing.strays import strangeness
from pobrl.editing.terms import Terms
from summ_env.encoding import Sentences, owners
from summ_env.tokens import CAPITAL, FLAG_BITS
from summ_env.vocabulary import VOCABULARY_SIZE

TOKEN_CUES, SENTENCE_CUES = FLAG_BITS + 21, 14
_LEAD = 2  # sentences


class Cues(NamedTuple):
    """Sentences, with all that the judge needs to know of the clusters that they are from."""

    tokens: np.ndarray
    lengths: np.ndarray  # (sentences,)
    past: np.ndarray  # (tokens, 5): see ``_history``
    elsewhere: np.ndarray  # (tokens, 3): how widely, how early and how often the cluster has it
    sentences: np.ndarray  # (sentences, SENTENCE_CUES); the first is 1 at the top of a document


def cues_of(text: Sentences, terms: Terms) -> Cues:
    documents, depth = text.document_start(), text.depths()
    past = _history(text.tokens, text.token_start, documents)
    is_new = terms.introducer == np.arange(len(terms.word))
    early = (2 / (2 + depth))[terms.sentence[terms.introducer]]
    spread, leads = (np.bincount(terms.word, is_new * each)[terms.word] for each in (1, early))
    leads = leads - early
    wide = 1 - 1 / spread, leads / (1 + leads), 1 - 3 / (2 + terms.spread)
    elsewhere = np.zeros((len(text.tokens), 3), np.float32)
    elsewhere[terms.token] = np.stack(wide, 1)

    since, uses = past[terms.token, 0], past[terms.token, 2]
    shares = *wide, ~is_new, 1.5 * (since == 1), ~is_new * early, 1 - 3 / (2 + uses)
    counts = np.diff(np.searchsorted(documents, text.sentence_start))[owners(text.sentence_start)]
    columns = [
        depth == 0,
        depth == 1,
        4 / (4 + depth),
        np.append(depth[1:] == 0, True),
        1 / counts,
        strangeness(text, terms) * (counts > 1),
        np.log(terms.weights + 3) - 2,
        *(2 * terms.share(each) for each in shares),
    ]
    sentences = np.stack(columns, 1, dtype=np.float32)
    return Cues(text.tokens, np.diff(text.token_start), past, elsewhere, sentences)


@njit(cache=True)
def _history(tokens: np.ndarray, starts: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """``(tokens, 5)``: where and how each token's document has used its word.

    The columns are the sentences since its last use (0 if this is the first), the sentences before
    its first use, its uses in all, whether it first came after a capital, as a surname does, and
    whether the document has capitals at all, other than to start a sentence.
    """
    found = np.zeros((len(tokens), 5), np.int32)
    words = np.zeros((VOCABULARY_SIZE + len(tokens), 4), np.int32)  # the first four columns
    for d in range(len(documents) - 1):
        first, last = documents[d], documents[d + 1]
        capitals = 0
        for s in range(first, last):
            for t in range(starts[s], starts[s + 1]):
                word = tokens[t] >> FLAG_BITS
                if words[word, 2] == 0:
                    words[word, 0], words[word, 1] = s, s - first
                    words[word, 3] = t > starts[s] and tokens[t - 1] & CAPITAL != 0
                words[word, 2] += 1
                capitals += t > starts[s] and tokens[t] & CAPITAL != 0
                found[t, 0] = s - words[word, 0]
            for t in range(starts[s], starts[s + 1]):
                words[tokens[t] >> FLAG_BITS, 0] = s
        for t in range(starts[first], starts[last]):
            found[t, 4] = capitals > 0
            for column in range(1, 4):
                found[t, column] = words[tokens[t] >> FLAG_BITS, column]
        for t in range(starts[first], starts[last]):
            words[tokens[t] >> FLAG_BITS, 2] = 0
    return found


@njit(cache=True)
def token_cues(
    tokens: np.ndarray, starts: np.ndarray, past: np.ndarray, elsewhere: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Word ids and cues for the sentences that begin at ``starts``, a blank row after each."""
    rows = starts[-1] - starts[0] + len(starts) - 1
    words, cues = np.zeros(rows, np.int64), np.zeros((rows, TOKEN_CUES), np.float32)
    for s in range(len(starts) - 1):
        start, end = starts[s], starts[s + 1]
        capitals = 0
        for t in range(start + 1, end):
            capitals += tokens[t] & CAPITAL != 0
        for t in range(start, end):
            row, word = t - starts[0] + s, min(tokens[t] >> FLAG_BITS, VOCABULARY_SIZE)
            since, first, uses, surname = past[t, 0], past[t, 1], past[t, 2], past[t, 3]
            earlier = t - 1
            while earlier >= max(start, t - 40) and (tokens[earlier] ^ tokens[t]) >> FLAG_BITS:
                earlier -= 1
            words[row] = word
            for bit in range(FLAG_BITS):
                cues[row, bit] = tokens[t] >> bit & 1
            own = cues[row, FLAG_BITS:]
            own[0], own[1], own[2] = t == start, t == end - 1, 4 / (4 + t - start)
            own[3], own[4] = 12 / (12 + end - start), 400 / (400 + word)
            own[5], own[6] = word == VOCABULARY_SIZE, word / VOCABULARY_SIZE
            own[7], own[8], own[9] = since > 0, since == 1, since / (since + 4)
            own[10], own[11] = since > 0 and first < _LEAD, since > 0 and surname
            own[12] = 1 - 3 / (2 + uses)
            own[13] = own[12] * (1 - own[4])
            own[14] = earlier >= max(start, t - 40)  # the sentence itself has used the word
            own[15] = t > start and tokens[t - 1] & CAPITAL != 0
            own[16], own[17] = past[t, 4], capitals / (end - start)
            own[18], own[19], own[20] = elsewhere[t, 0], elsewhere[t, 1], elsewhere[t, 2]
    return words, cues
