"""The numbers that the reader gets for each token, besides those of its word and its bigram."""

import numpy as np

from agents.coverage.ngrams import Counted, log
from summ_env.tokens import BRACKETED, COMMA, EXCLAIM, JOINED, PAUSE, PERIOD, QUOTED
from summ_env.vocabulary import VOCABULARY_SIZE

# Not CAPITAL: the usual copies of Multi-News are lower-cased, and users' text is not.
_FLAGS = (JOINED, QUOTED, BRACKETED, COMMA, PERIOD, PAUSE, EXCLAIM)
OWN_FEATURES = 23 + len(_FLAGS)


def rarity(word: np.ndarray) -> np.ndarray:
    """Word ids are ranks by frequency, so this stands in for inverse document frequency."""
    return log(np.minimum(word, VOCABULARY_SIZE), 5) / 2


def own_features(counted: Counted) -> np.ndarray:
    """``(OWN_FEATURES, tokens)``: trigram counts, position and punctuation."""
    text, sentence, cluster = counted.text, counted.sentence, counted.cluster
    unigrams, bigrams, trigrams = counted.unigrams, counted.bigrams, counted.extend(counted.bigrams)
    place = np.arange(len(sentence))
    before = place - text.token_start[sentence]
    length = np.diff(text.token_start)[sentence]
    last = text.tokens[text.token_start[1:] - 1][sentence]
    columns = [
        3 * log(trigrams.count, 0.7)[trigrams.of_token],
        3 * log(trigrams.spread(counted.document), 0.7)[trigrams.of_token],
        unigrams.first[unigrams.of_token] == place,
        bigrams.first[bigrams.of_token] == place,
        log(before, 2.3),
        log(length - before, 2.3),
        before == 0,
        counted.ends_sentence,
        2 * log(length, 3.3),
        (last & (PERIOD | EXCLAIM)) == 0,
        log(counted.position, 4.3),
        2 * counted.position / counted.document_length - 1,
        log(counted.document_length - counted.position, 4.3),
        log(counted.sentence_position, 1.4),
        counted.sentence_position == 0,
        2 * log(counted.document_length, 5.3),
        2 * log(counted.cluster_length, 6)[cluster],
        2 * log(counted.document_number, 0.5),
        counted.document_number == 0,
        counted.document_number == counted.documents[cluster] - 1,
        3 * log(counted.documents, 1.3)[cluster],
        counted.word >= VOCABULARY_SIZE,
        rarity(counted.word),
        *((text.tokens & flag) > 0 for flag in _FLAGS),
    ]
    return np.array(columns, np.float32)
