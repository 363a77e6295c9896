"""What the layout of a document says of a paragraph: lists, what leads into them, and turns."""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise
from math import inf
from typing import NamedTuple

from summ_env.paragraphs import BREAK, BULLET, paragraphs

_LONGEST_LIST = 30  # paragraphs that a lead-in is looked for above
_LONGEST_LEAD_IN = 120  # characters that are looked at
_LONGEST_HEADING = 8  # words
_CITES = re.compile(
    r"(?i)\b(?:sa(?:id|ys)|wr(?:ote|ites)|told|reads?|statement|letter|e-?mail|post|tweet|quote)"
)
_TURN = re.compile(r"(?:\[[^]]{1,20}\] )?[A-Z][\w.’'-]+(?: [A-Z][\w’'-]+)?(?:, [A-Z]{4,})?: ")
_FEWEST_RETURNS = 2  # of a speaker's label, in a transcript
_STAMP = re.compile(r"(?!\d+\.\d+$)\d\d?[:.][0-5]\d(?: ?[AaPp]\.?[Mm]\.?)?(?: [A-Z]{1,3}T)?")
_FEWEST_STAMPS, _LONGEST_ENTRY = 3, 6  # in a log, and paragraphs
_NOTE = r"(?:(?:note )?\d{1,3}|[a-z]|[a-z]+ needed)\]"
_FOOTNOTE_MARKS = re.compile(rf"\[(?:(?<=[.!?]\[)|(?<=[.!?][\"”)]\[)){_NOTE}(?:\[{_NOTE})*(?!\S)")
# Lines that each start afresh and end in a word, between blank lines, with no full stop.
_ITEM = r"[^\S\n]*+[A-ZÀ-Þ\d[★](?:[^.\n]|\.(?=\w)){0,300}+"
_LINE_LIST = re.compile(
    rf"(\n[^\S\n]*+\n\ufeff?)({_ITEM}(?:\n{_ITEM})++)(?=\n[^\S\n]*+(?:\n|\Z)|\Z)"
)
_WRAPPED_LINE = re.compile(r"(?m)^[^\S\n]*+(.{40,}\S)[^\S\n]*+\n(?=[^\S\n]*+(?!http|www)[a-z])")


class Setting(NamedTuple):
    """Of one paragraph."""

    lead_in: int | None  # where the heading or sentence ends that it is an item of
    leads: bool  # into the next
    cited: bool  # it may be a block quotation
    listed: bool
    answers: bool  # a question, in notes
    turn: str  # the label that it starts with, if that may name a speaker


class Layout:
    """The paragraphs of a document in which any of its sentences start: not rules or underlines.

    In ``notes``, few of those after a colon are quotations.
    """

    def __init__(self, text: str, starts: list[int], notes: bool) -> None:
        self._text, self._notes = text.replace("\ufeff", " "), notes
        self.bounds = [
            (start, end)
            for start, end in paragraphs(self._text)
            if bisect_left(starts, start) < bisect_left(starts, end)
        ]
        self._join_turns()
        stamps = [n for n, edges in enumerate(self.bounds) if _STAMP.fullmatch(self._text, *edges)]
        over_entries = len(stamps) >= _FEWEST_STAMPS and stamps[-1] + 1 < len(self.bounds)
        self._stamps = stamps if over_entries else []

    def _join_turns(self) -> None:
        """In a transcript, where the same names come round, a turn goes on until the next."""
        labels = enumerate(map(self._label, range(len(self.bounds))))
        turns = {n: label for n, label in labels if label.isupper() or " " in label[:-1]}
        if len(turns) < len(set(turns.values())) + _FEWEST_RETURNS:
            return
        first, last = min(turns), max(turns)
        if 2 * len(turns) > last - first and max(map(self._depth, range(first, last))) < 0:
            whole = [(self.bounds[a][0], self.bounds[b - 1][1]) for a, b in pairwise(turns)]
            self.bounds[first:last] = whole

    def setting(self, number: int) -> Setting:
        lead_in, listed = self._lead_in(number), self._depth(number) >= 0
        above = self._ending(number - 1) if number else ""
        cited = lead_in is None and above.endswith(":") and not above.isupper()
        leads = number + 1 < len(self.bounds) and self._lead_in(number + 1) == number
        turn = self._label(number)
        if turn.isupper() and number < 2 and sum(self._label(n).isupper() for n in range(3)) < 2:
            turn = ""  # a dateline
        end = None if lead_in is None else self.bounds[lead_in][1]
        return Setting(end, leads, cited, listed, self._notes and above.endswith("?"), turn)

    def _lead_in(self, number: int) -> int | None:
        """An item means what its list is of: "Do not", "Removed", "These are offences:"."""
        if (depth := self._depth(number)) < 0:
            entry = bisect_right(self._stamps, number)
            if entry and 0 < number - self._stamps[entry - 1] <= _LONGEST_ENTRY:
                return self._stamps[entry - 1]  # what was so at ten may not be so now
            above = self._ending(number - 1) if number and self._notes else ""
            plain = above.endswith(":") and not _CITES.search(above)
            return number - 1 if plain and self._ending(number)[-1] in ".!?" else None
        for earlier in reversed(range(number)[-_LONGEST_LIST:]):
            if (its_depth := self._depth(earlier)) < depth:
                above = self._ending(earlier)
                heading = above[-1] not in '.!”"' and above.count(" ") < _LONGEST_HEADING
                return earlier if above[-1] == ":" or (heading and its_depth < 0) else None
        return None

    def _depth(self, number: int) -> int:
        """How far an item is indented. For any other paragraph, -1."""
        start = self.bounds[number][0]
        if not BULLET.match(self._text, start):
            return -1
        margin = self._text[max(0, start - 16) : start]
        return len(margin) - len(margin.rstrip(" \t"))

    def _ending(self, number: int) -> str:
        start, end = self.bounds[number]
        return self._text[max(start, end - _LONGEST_LEAD_IN) : end]

    def _label(self, number: int) -> str:
        label = number < len(self.bounds) and _TURN.match(self._text, self.bounds[number][0])
        return label[0] if label else ""


def for_editing(text: str) -> str:
    """The same length of text, with no footnote marks and no list that could pass for wrapping."""
    width: float | None = None  # few texts need it

    def apart(found: re.Match[str]) -> str:
        nonlocal width
        gap, lines = found.groups()
        if lines.rstrip()[-1] in ':)”"?!':
            return found[0]
        width = width or _wrapped_width(text)
        pairs = pairwise(map(str.strip, lines.split("\n")))
        full = all(len(line) + 1 + len(after.split()[0]) > width for line, after in pairs)
        return found[0] if full else gap + lines.replace("\n", BREAK)

    return _LINE_LIST.sub(apart, "\n\n" + _FOOTNOTE_MARKS.sub(_blank, text))[2:]


def _wrapped_width(text: str) -> float:
    """That of the lines which break in mid-sentence. Endless if there are hardly any."""
    wrapped = _WRAPPED_LINE.findall(text)
    return max(map(len, wrapped)) if len(wrapped) > 1 else inf


def _blank(marks: re.Match[str]) -> str:
    """Marks of several words end their paragraph, or a sentence might print more than it counts."""
    return (BREAK if " " in marks[0] else "").ljust(len(marks[0]))
