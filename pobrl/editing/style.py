"""How a cluster is written, so that its ordinary sentences are not taken for faulty ones."""

from functools import cache
from typing import NamedTuple

import numpy as np

from pobrl.editing.english import FIRST_PERSON, REPORTING, WE_AND_YOU
from summ_env.encoding import Sentences
from summ_env.mdp import LARGEST
from summ_env.tokens import CAPITAL, EXCLAIM, FLAG_BITS, PERIOD, QUOTED, word_ids
from summ_env.vocabulary import VOCABULARY_SIZE

_PERSONAL_SHARE, _LEAST_SHARE, _REPORTED_SHARE = 0.3, 0.15, 0.3  # of the sentences
_NARRATOR_SHARE, _NARRATOR_SENTENCES = 0.1, 3
_PERSONAL_WORDS = 200  # in a typical document; the voices of longer ones would run together
_NOTES_WORDS, _LIKELY_LEAD = 500, 0.08
_WORDS_A_NAME = 150  # at most, in text that has its capitals
_PERSON, _SPEECH = 1, 2  # kinds of word


class Style(NamedTuple):
    """What is usual in a cluster."""

    punctuated: bool
    """Sentences end in a full stop, so one without is a heading or a fragment."""
    capitalized: bool
    """Sentences start with a capital."""
    lower_cased: bool
    """Names do not, so they can only be guessed at."""
    personal: bool
    """The writers say *I* or *you*, as in reviews, notes and manuals."""
    notes: bool
    """It is short, reports no event and seldom says who said what, unlike the judge's lessons."""
    narrator: int
    """The document, if any, whose writer often does and which is most of the cluster."""

    @property
    def informal(self) -> bool:
        return self.personal or self.notes


def styles_of(text: Sentences, opens: np.ndarray) -> list[Style]:
    """The style of most of each cluster. ``opens`` is each sentence's chance of being a lead."""
    tokens, starts, documents = text.tokens, text.token_start, text.document_start()
    first_document = np.searchsorted(documents, text.sentence_start)

    def by_document(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, documents[:-1], dtype=np.int64)

    def by_cluster(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, first_document[:-1])

    stopped = by_document(text.words * (tokens[starts[1:] - 1] & (PERIOD | EXCLAIM) != 0))
    capital = by_document(text.words * (tokens[starts[:-1]] & CAPITAL != 0))
    inner = (tokens & CAPITAL != 0) & (np.roll(tokens, 1) & (PERIOD | EXCLAIM) == 0)
    inner[starts[:-1]] = False
    named = np.add.reduceat(inner, starts[text.sentence_start[:-1]], dtype=np.int64)
    kinds = _kinds().take(tokens >> FLAG_BITS, mode="clip") * (tokens & QUOTED == 0)
    kinds = np.bitwise_or.reduceat(kinds, starts[:-1])
    personal, reported = (by_document(kinds & kind != 0) for kind in (_PERSON, _SPEECH))
    words, sentences = by_document(text.words), np.diff(text.sentence_start)
    share, total = personal / np.diff(documents), by_cluster(words)
    counts, squares = np.diff(first_document), by_cluster(words**2)
    clear = (counts == 1) | (squares < _PERSONAL_WORDS * total)
    mostly = 2 * by_cluster(words * (share > _PERSONAL_SHARE)) > total
    throughout = 2 * by_cluster(np.sign(personal)) > np.maximum(counts, 2)
    throughout &= by_cluster(personal) > _LEAST_SHARE * sentences
    narrates = (share > _NARRATOR_SHARE) & (personal >= _NARRATOR_SENTENCES)
    narrates &= 3 * words > 2 * total.repeat(counts)
    numbers = np.where(narrates, text.document[documents[:-1]], LARGEST)
    notes = clear & (squares < _NOTES_WORDS * total)
    notes &= by_cluster(reported) < _REPORTED_SHARE * sentences
    notes &= np.maximum.reduceat(opens, text.sentence_start[:-1]) < _LIKELY_LEAD
    lower_cased = (named + 1) * _WORDS_A_NAME < total
    columns = (
        2 * by_cluster(stopped) > total,
        (2 * by_cluster(capital) > total) & ~lower_cased,
        lower_cased,
        clear & (mostly | throughout),
        notes,
        np.minimum.reduceat(numbers, first_document[:-1]),
    )
    return list(map(Style, *(column.tolist() for column in columns)))


@cache
def _kinds() -> np.ndarray:
    table = np.zeros(VOCABULARY_SIZE + 1, np.uint8)
    table[word_ids(FIRST_PERSON | WE_AND_YOU)] = _PERSON
    table[word_ids(REPORTING)] = _SPEECH
    return table
