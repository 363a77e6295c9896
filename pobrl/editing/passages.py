"""A cluster's text as passages, each examined only when it is first asked for."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from enum import Enum, auto
from string import punctuation

import numpy as np

from pobrl.editing import boilerplate, quotations
from pobrl.editing.english import FIRST_PERSON, TITLES, WE_AND_YOU
from pobrl.editing.judge import Role
from pobrl.editing.layout import Layout
from pobrl.editing.style import Style
from summ_env.encoding import EncodedCorpus
from summ_env.paragraphs import on_one_line

_MARKS = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))
_STOPPED = re.compile(r"(?<![.?])(?<!\. )[.!?] ?[”’')\]]* ?”?\.?$|[a-zA-Z]:$(?<![A-Z]{4}:)")
_CUT_SHORT = re.compile(rf" (?:v|(?:{'|'.join(map(str.title, TITLES))})(?:\. [A-Z.]+)?)\.$")
_OPENING_MARK = re.compile(r"(?:``|[\"“„«'‘])\s*(?=\S)")
_MYTH = re.compile(r"(?i)(?:myth|false|fake|rumou?r|misconception)(?: #?\d+)? ?[:—–-]\s")
_MYSELF = re.compile(r"\b(?:[Ii](?![-.,\w])|my\b|My (?![A-Z])|(?<!told )(?<!tells )me\b)")
_NUMBERED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?<!day) I\b|\b(?:Phase|Title|War) I\b")
_LONGEST_EXCLAMATION = 12  # words
MOST_HEADINGS = 3  # in a row, that a sentence can reach over
_HEADING_WORDS = 3
_LEAD = 0.15
_LONGEST_STATEMENT = 700  # characters
_FARTHEST_MENTION = 100_000  # characters
_MENTIONS_TRIED = 4
_SPACE = r"(?=\s)[^\S\n]*+\n?[^\S\n]*+"  # or a wrap, but no blank line
_NAME_ENDS = re.compile(rf"\b(?!(?:The|In|A)\s)[A-ZÀ-Þ](?:\w+|\w{{0,3}}\.){_SPACE}\Z")
_NAME_STARTS = re.compile(rf"{_SPACE}[A-ZÀ-Þ][a-z]")


class Flaw(Enum):
    """Why a passage cannot be in a summary, whatever comes with it."""

    BOILERPLATE = auto()
    FRAGMENT = auto()
    BROKEN_QUOTE = auto()
    NO_SPEAKER = auto()  # "I", or the text of a block quotation
    MYTH = auto()  # it is there only to be refuted


@dataclass(eq=False, slots=True)
class Passage:
    """One sentence, or the few that one quotation runs through."""

    sentences: range
    document: int
    text: str = ""
    flaw: Flaw | None = None
    opens_paragraph: bool = False
    runs_on: bool = False  # its quotation goes on in the next paragraph, which opens it again
    listed: bool = False
    labelled: bool = False  # by a speaker's name, or by a bullet that shows where a list ends
    under: int | None = None  # the sentence that starts its turn or item, or leads into its list
    leads: bool = False  # into a list
    narration: str = ""  # the text with its quotations emptied
    words: list[str] = field(default_factory=list)  # in lower case
    unquoted: list[str] = field(default_factory=list)  # the words of the narration


class Passages:
    """The passages of a corpus of one cluster, by the index of any of their sentences.

    ``roles`` are the judge's chances for each sentence.
    """

    def __init__(self, corpus: EncodedCorpus, style: Style, roles: np.ndarray) -> None:
        self.style, self._junk, self._opens = style, roles[:, Role.JUNK], roles[:, Role.OPENS]
        self.document: list[int] = corpus.source.document.tolist()
        self._trimmed: dict[int, int] = {}  # where a sentence starts once its dateline is cut
        self._starts, self._ends = corpus.spans.T.tolist()
        self._documents = corpus.cluster(0).documents
        self._layouts: dict[int, Layout] = {}
        self._passages: dict[int, Passage] = {}
        self._examined: set[Passage] = set()

    def __getitem__(self, sentence: int) -> Passage:
        if sentence not in self._passages:
            self._read_paragraph(sentence)
        passage = self._passages[sentence]
        if passage not in self._examined:
            self._examined.add(passage)
            passage.text = on_one_line(passage.text)
            if passage.opens_paragraph and not passage.labelled:
                self._trim(passage)
            passage.flaw = passage.flaw or self._examine(passage)
        return passage

    def text(self, sentence: int) -> str:
        """One sentence as it stands, on one line. This is quicker than examining it."""
        source = self._documents[self.document[sentence]]
        return on_one_line(source[self._starts[sentence] : self._ends[sentence]])

    def is_lead(self, passage: Passage) -> bool:
        """Whether it probably states the event, and so already gives the upshot of what follows."""
        return bool(self._opens[passage.sentences.start] > _LEAD)

    def sentences_of(self, document: int) -> range:
        return range(bisect_left(self.document, document), bisect_right(self.document, document))

    def before(self, passage: Passage) -> Passage | None:
        """The passage that ``passage`` follows in its document, past any heading or advert."""
        for sentence in reversed(range(passage.sentences.start)[-MOST_HEADINGS:]):
            if self.document[sentence] != passage.document:
                break
            earlier = self[sentence]
            if not earlier.flaw or earlier.text.count(" ") >= _HEADING_WORDS:
                return earlier
        return None

    def after(self, passage: Passage) -> Passage | None:
        """The next passage of the same document."""
        return None if self._is_last(passage) else self[passage.sentences.stop]

    def text_after(self, passage: Passage, skipped: int = 0) -> str:
        """The ``text`` of the next sentence of the same document, or a later, if it has one."""
        return (
            "" if self._is_last(passage, skipped) else self.text(passage.sentences.stop + skipped)
        )

    def _reopening(self, passage: Passage) -> re.Match[str] | None:
        if self._is_last(passage):
            return None
        s = passage.sentences.stop
        return _OPENING_MARK.match(
            self._documents[passage.document], self._starts[s], self._ends[s]
        )

    def _is_last(self, passage: Passage, skipped: int = 0) -> bool:
        s = passage.sentences.stop + skipped
        return self.document[s : s + 1] != [passage.document]

    def trimmed(self, picks: list[int]) -> dict[int, int]:
        """The starts that have moved: past a dateline, or a mark that reopens an open quotation."""
        starts = dict(self._trimmed)
        for passage in map(self.__getitem__, picks):
            if passage.runs_on and (mark := self._reopening(passage)):
                starts[passage.sentences.stop] = mark.end()
        return starts

    def gave_in_full(self, name: str, passage: Passage) -> bool:
        """Whether the document has had ``name`` beside another name, by the end of ``passage``."""
        text, end = self._documents[passage.document], self._ends[passage.sentences[-1]]
        place = max(0, end - _FARTHEST_MENTION)
        for _ in range(_MENTIONS_TRIED):
            if (place := text.find(name, place, end)) < 0:
                break
            if _NAME_ENDS.search(text, max(0, place - 20), place):
                return True
            if _NAME_STARTS.match(text, place := place + len(name)):
                return True
        return False

    def _read_paragraph(self, sentence: int) -> None:
        document = self.document[sentence]
        text = self._documents[document]
        own = self.sentences_of(document)
        low, high = own.start, own.stop
        if document not in self._layouts:
            self._layouts[document] = Layout(text, self._starts[low:high], self.style.notes)
        layout = self._layouts[document]
        number = bisect_left(layout.bounds, (self._ends[sentence],)) - 1
        (start, end), setting = layout.bounds[number], layout.setting(number)
        first, last = (bisect_left(self._starts, edge, low, high) for edge in (start, end))

        marked = quotations.mark_quotations(text[start:end].replace("\n", " ").replace("\r", " "))
        flaw, broadcast = None, setting.turn.isupper() and not self.style.informal
        if boilerplate.is_credited(text[start:end]):
            flaw = Flaw.BOILERPLATE
        elif broadcast or (
            "“" not in marked and (setting.cited or self._is_a_voice(marked, document))
        ):
            flaw = Flaw.NO_SPEAKER
        elif _MYTH.match(marked):
            flaw = Flaw.MYTH
        lead_in = setting.lead_in and bisect_left(self._starts, setting.lead_in, low, high) - 1
        texts = [
            marked[self._starts[s] - start : self._ends[s] - start] for s in range(first, last)
        ]
        for left, right in quotations.whole_quotations(texts):
            joined = " ".join(texts[left:right])
            passage = Passage(range(first + left, first + right), document, joined, flaw)
            passage.opens_paragraph, passage.listed = left == 0, setting.listed
            passage.labelled = bool(setting.turn) or lead_in is not None
            passage.under = first if left and (passage.labelled or setting.answers) else lead_in
            for member in passage.sentences:
                self._passages[member] = passage
        passage.leads = setting.leads
        if quotations.is_open(passage.text):
            passage.runs_on = bool(self._reopening(passage))

    def _examine(self, passage: Passage) -> Flaw | None:
        text, junk = passage.text, self._junk[passage.sentences.start]
        narration = quotations.narration(text + "”" if passage.runs_on else text)
        if narration is None:
            return Flaw.BROKEN_QUOTE
        words = _words(text)
        unquoted = words if narration is text else _words(narration)
        if not words or boilerplate.is_boilerplate(narration, unquoted, junk, self.style.notes):
            return Flaw.BOILERPLATE
        if self._is_fragment(passage):
            return Flaw.FRAGMENT
        if not self._has_the_floor(passage.document) and _has_a_voice(narration, unquoted):
            return Flaw.NO_SPEAKER
        passage.narration, passage.words, passage.unquoted = narration, words, unquoted
        return None

    def _has_the_floor(self, document: int) -> bool:
        return self.style.informal or document == self.style.narrator

    def _is_a_voice(self, paragraph: str, document: int) -> bool:
        """Whether all of it is the view of some *I*, as a post or a pasted statement is."""
        if len(paragraph) > _LONGEST_STATEMENT or "”" in paragraph or self._has_the_floor(document):
            return False
        return " said" not in paragraph and (paragraph[-1] == "!" or _says_i(paragraph))

    def _is_fragment(self, passage: Passage) -> bool:
        if passage.leads or (passage.listed and (passage.labelled or self.style.notes)):
            return False
        text = passage.text
        return (
            (self.style.punctuated and not _STOPPED.search(text, len(text) - 6))
            or (self.style.capitalized and text[0].islower() and text.partition(" ")[0].islower())
            or text.count("(") != text.count(")")
            or _is_cut_short(text)
            or (
                not passage.opens_paragraph
                and _is_cut_short(self.text(passage.sentences.start - 1))
            )
        )

    def _trim(self, passage: Passage) -> None:
        """Move the start of a passage past its dateline, if it has one."""
        first = passage.sentences.start
        document = self._documents[passage.document]
        if length := boilerplate.dateline_length(passage.text, document):
            source = document[self._starts[first] : self._ends[first]]
            dateline = passage.text[:length].replace(" ", "")
            cut = re.match(rf"(?:\S\s*){{{len(dateline)}}}(?=\S)", source)
            if cut:
                self._trimmed[first] = self._starts[first] + cut.end()
                passage.text = passage.text[length:]


def _words(text: str) -> list[str]:
    """In lower case. Bytes are translated to spare a regular expression on every sentence."""
    for mark in "“”’‘—–…":
        text = text.replace(mark, " ")
    return text.lower().encode(errors="replace").translate(_MARKS).decode().split()


def _is_cut_short(sentence: str) -> bool:
    """Whether it was split from the next after a title."""
    return bool(_CUT_SHORT.search(sentence, len(sentence) - 12))


def _has_a_voice(narration: str, words: list[str]) -> bool:
    """Whether a sentence asks, exclaims or is about *I*, *we* or *you*, with nothing to say who.

    One that only passes by *our list* or *your brain* is still a report.
    """
    return (
        narration[-1] == "?"
        or (narration[-1] == "!" and len(words) < _LONGEST_EXCLAMATION)
        or not WE_AND_YOU.isdisjoint(words[:3])
        or (not FIRST_PERSON.isdisjoint(words) and _says_i(narration))
    )


def _says_i(text: str) -> bool:
    """Or *me* or *my*, but not *Title I*."""
    return bool(_MYSELF.search(text) and _MYSELF.search(_NUMBERED.sub("", text)))
