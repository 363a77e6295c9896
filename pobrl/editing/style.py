"""How a cluster is written, so that its ordinary sentences are not taken for faulty ones."""

from functools import cache
from typing import NamedTuple

import numpy as np

from pobrl.editing.english import FIRST_PERSON, WE_AND_YOU
from summ_env.encoding import Sentences
from summ_env.mdp import LARGEST
from summ_env.tokens import CAPITAL, EXCLAIM, FLAG_BITS, PERIOD, QUOTED, word_ids
from summ_env.vocabulary import VOCABULARY_SIZE

_PERSONAL_SHARE, _LEAST_SHARE = 0.3, 0.2  # of a document's sentences
_NARRATOR_SHARE, _NARRATOR_SENTENCES = 0.1, 3
_PERSONAL_WORDS = 200  # in a typical document; the voices of longer ones would run together


class Style(NamedTuple):
    """What is usual in a cluster."""

    punctuated: bool
    """Sentences end in a full stop, so one without is a heading or a fragment."""
    capitalized: bool
    """Sentences start with a capital."""
    personal: bool
    """The writers say *I* or *you*, as in reviews, notes and manuals."""
    narrator: int
    """The document, if any, whose writer often does and which is most of the cluster."""


def styles_of(text: Sentences) -> list[Style]:
    """The style of most of each cluster's text."""
    tokens, starts, documents = text.tokens, text.token_start, text.document_start()
    first_document = np.searchsorted(documents, text.sentence_start)

    def by_document(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, documents[:-1], dtype=np.int64)

    def by_cluster(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, first_document[:-1])

    stopped = by_document(text.words * (tokens[starts[1:] - 1] & (PERIOD | EXCLAIM) != 0))
    capital = by_document(text.words * (tokens[starts[:-1]] & CAPITAL != 0))
    addressed = _personal().take(tokens >> FLAG_BITS, mode="clip") & (tokens & QUOTED == 0)
    words, personal = (
        by_document(text.words),
        by_document(np.logical_or.reduceat(addressed, starts[:-1])),
    )
    share, total = personal / np.diff(documents), by_cluster(words)
    clear = (np.diff(first_document) == 1) | (by_cluster(words**2) < _PERSONAL_WORDS * total)
    mostly = 2 * by_cluster(words * (share > _PERSONAL_SHARE)) > total
    throughout = np.minimum.reduceat(share, first_document[:-1]) > _LEAST_SHARE
    throughout &= by_cluster(personal) > _PERSONAL_SHARE * np.diff(text.sentence_start)
    narrates = (share > _NARRATOR_SHARE) & (personal >= _NARRATOR_SENTENCES)
    narrates &= 3 * words > 2 * total.repeat(np.diff(first_document))
    numbers = np.where(narrates, text.document[documents[:-1]], LARGEST)
    columns = (
        2 * by_cluster(stopped) > total,
        2 * by_cluster(capital) > total,
        clear & (mostly | throughout),
        np.minimum.reduceat(numbers, first_document[:-1]),
    )
    return list(map(Style, *(column.tolist() for column in columns)))


@cache
def _personal() -> np.ndarray:
    table = np.zeros(VOCABULARY_SIZE + 1, bool)
    table[word_ids(FIRST_PERSON | WE_AND_YOU)] = True
    return table
