"""A bare surname that two people share must mean in the summary whom it meant in its source."""

import re
from collections.abc import Iterable, Iterator

from pobrl.editing.english import CALENDAR, FUNCTION_WORDS, NOT_SURNAMES, PEOPLE, TITLES
from pobrl.editing.passages import Passages

_RUN = re.compile(r"[A-ZÀ-Þ](?<!the .)[\w-]+(?: (?:[A-Z]\. ?)*[A-ZÀ-Þ][\w-]+)*")
_NO_NAME = FUNCTION_WORDS | CALENDAR | NOT_SURNAMES | {"mr", "mrs", "ms", "miss", "sir"}
_TITLE = PEOPLE | TITLES | {"general", "president-elect"}
_LETTERS = 2  # of a first name, so that Joe is Joseph

Bearers = dict[str, set[str]]  # for each surname, the starts of someone's other names


class Namesakes:
    """Reads names in a summary, and as far as need be in its sources."""

    def __init__(self, passages: Passages) -> None:
        self._passages = passages
        self._meant: dict[int, dict[int, Bearers]] = {}  # by document and sentence
        self._shared: set[str] = set()  # surnames that have proved to need a first name

    def mistaken(self, picks: list[int]) -> Iterator[int]:
        """Those of ``picks``, as printed, that would seem to be about a namesake."""
        if self._passages.style.lower_cased:
            return
        for s, seeming in zip(picks, _bearers(map(self._passages.text, picks)), strict=True):
            for surname, who in seeming.items():
                if who or surname in self._shared:
                    meant = self._read(self._passages.document[s])[s].get(surname)
                    if meant and who.isdisjoint(meant):
                        self._shared.add(surname)
                        yield s

    def _read(self, document: int) -> dict[int, Bearers]:
        if document not in self._meant:
            sentences = self._passages.sentences_of(document)
            bearers = _bearers(map(self._passages.text, sentences))
            self._meant[document] = dict(zip(sentences, bearers, strict=True))
        return self._meant[document]


def _bearers(sentences: Iterable[str]) -> Iterator[Bearers]:
    """Whom a reader takes each sentence's bare surnames for.

    That is whoever the sentence before was about, or else the first to be named in full, if any.
    """
    first: Bearers = {}
    before: Bearers = {}
    for sentence in sentences:
        about: Bearers = {}
        bare: Bearers = {}
        for surname, given in _names(sentence):
            if about.get(surname):
                continue
            if not given:
                about[surname] = bare[surname] = before.get(surname) or first.get(surname, set())
            else:
                about[surname] = given
                first.setdefault(surname, given)
        before = about
        yield bare


def _names(sentence: str) -> Iterator[tuple[str, set[str]]]:
    """Each surname with the starts of the names before it; not a headline's, nor after a title."""
    for run in () if sentence[-1].isalnum() else _RUN.findall(sentence):
        *before, surname = run.split()
        if surname.lower() not in _NO_NAME and not surname.isupper():
            given = [w for w in before if w.lower() not in _NO_NAME and w[-1] != "."]
            if not given or given[-1].lower() not in _TITLE:
                yield surname, {word[:_LETTERS] for word in given if word.lower() not in _TITLE}
