"""What the layout of a document says of a paragraph: lists, what leads into them, and turns."""

import re
from typing import NamedTuple

from summ_env.paragraphs import BREAK, BULLET, paragraphs

_LONGEST_LIST = 100  # items that a lead-in is looked for above
_LONGEST_LEAD_IN = 120  # characters that are looked at
_LONGEST_HEADING = 5  # words
_DENIAL = re.compile(
    r"(?i)n['’]ts?\b|\b(?:not?|never|avoid|myths?|false|fake|wrong|rejected|declined|cancell?ed"
    r"|prohibited|forbidden|banned|ruled out|out of scope|non-goals?)\b"
)
_CITES = re.compile(
    r"(?i)\b(?:sa(?:id|ys)|wr(?:ote|ites)|told|reads?|statement|letter|e-?mail|post|tweet|quote)"
)
_TURN = re.compile(r"(?:\[[^]]{1,20}\] )?[A-Z][\w.’'-]+(?: [A-Z][\w’'-]+)?: ")
# Lines that each start afresh and end in a word, between blank lines, with no full stop.
_ITEM = r"[^\S\n]*+[A-ZÀ-Þ\d[★](?:[^.\n]|\.(?=\w)){0,300}+"
_LINE_LIST = re.compile(rf"\n[^\S\n]*+\n\ufeff?(?:{_ITEM}\n)++(?:{_ITEM}\Z|(?=[^\S\n]*+(?:\n|\Z)))")


class Setting(NamedTuple):
    """Of one paragraph."""

    denied: bool  # it is under "Do not" or the like, so by itself it would say the opposite
    cited: bool  # it may be a block quotation
    listed: bool
    turn: str  # the label that it starts with, if that may name a speaker


class Layout:
    """The paragraphs of a document. In ``notes``, few of those after a colon are quotations."""

    def __init__(self, text: str, notes: bool) -> None:
        self._text, self._notes = text.replace("\ufeff", " "), notes
        self.bounds = list(paragraphs(self._text))

    def setting(self, number: int) -> Setting:
        listed, denied, above = self._is_item(number), False, ""
        for start, end in reversed(self.bounds[max(0, number - _LONGEST_LIST) : number]):
            above = self._text[max(start, end - _LONGEST_LEAD_IN) : end].rpartition(". ")[2]
            item = BULLET.match(self._text, start)
            heads = listed and not item and above[-1].isalnum()
            if above[-1] == ":" or (heads and len(above.split()) <= _LONGEST_HEADING):
                denied |= denies(above)
            if not (listed and item):
                break
        cited = above.endswith(":") and not (listed or above.isupper())
        cited &= not self._notes or bool(_CITES.search(above))
        turn = self._label(number)
        if turn.isupper() and number < 2 and sum(self._label(n).isupper() for n in range(3)) < 2:
            turn = ""  # a dateline
        return Setting(denied, cited, listed, turn)

    def _is_item(self, number: int) -> bool:
        return bool(BULLET.match(self._text, self.bounds[number][0]))

    def _label(self, number: int) -> str:
        label = number < len(self.bounds) and _TURN.match(self._text, self.bounds[number][0])
        return label[0] if label else ""


def denies(lead_in: str) -> bool:
    """Whether a heading or label says that what follows is not so, or is not to be done."""
    return bool(_DENIAL.search(lead_in))


def with_lines_apart(text: str) -> str:
    """The same length of text, in which a list of unpunctuated lines cannot pass for wrapping."""

    def apart(lines: re.Match[str]) -> str:
        return lines[0].replace("\n", BREAK) if lines[0].rstrip()[-1] not in ':)”"?!' else lines[0]

    return _LINE_LIST.sub(apart, f"\n\n{text}")[2:]
