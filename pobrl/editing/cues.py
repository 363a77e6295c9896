"""What the judge is told of each token, besides which word it is."""

import numpy as np
from numba import njit

from summ_env.encoding import Sentences
from summ_env.tokens import CAPITAL, FLAG_BITS
from summ_env.vocabulary import VOCABULARY_SIZE

CUES = FLAG_BITS + 18
_LEAD = 2  # sentences


def history(text: Sentences) -> np.ndarray:
    """``(tokens, 5)``: where and how each token's document has used its word.

    The columns are the sentences since its last use (0 if this is the first), the sentences before
    its first use, its uses in all, whether it first came after a capital, as a surname does, and
    whether the document has capitals at all, other than to start a sentence.
    """
    return _history(text.tokens, text.token_start, text.document_start())


@njit(cache=True)
def _history(tokens: np.ndarray, starts: np.ndarray, documents: np.ndarray) -> np.ndarray:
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
    tokens: np.ndarray, starts: np.ndarray, past: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The word ids and cues of the sentences that begin at ``starts``, each with a blank row after.

    ``past`` is the ``history`` of ``tokens``.
    """
    rows = starts[-1] - starts[0] + len(starts) - 1
    words, cues = np.zeros(rows, np.int64), np.zeros((rows, CUES), np.float32)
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
    return words, cues
