"""Which double quotation marks open and which close."""

import re

SPEECH = (
    r"(?:\S+\s+){0,3}?"
    r"(?:said|says|asked|asks|told|tells|wrote|writes|added|adds|shouted|tweeted|replied)\b"
)
"""Matches the start of an attribution, such as ``the mayor said``."""

_MARK = re.compile(r"[\"“”„«»`'](?:(?<![`'])|(?<=`)`|(?<=')')")  # one class first, to scan fast
_ATTRIBUTION = re.compile(r"\s+" + SPEECH)


def curl(paragraph: str) -> str:
    """Write every double quotation mark as “ or ”, keeping the length of the text."""
    inside = False

    def curled(match: re.Match[str]) -> str:
        nonlocal inside
        mark, start, end = match[0], match.start(), match.end()
        before, after = paragraph[start - 1 : start], paragraph[end : end + 1]
        if mark in "„«" or mark == "``":
            inside = True
        elif mark in "”»" or not after:
            inside = False
        elif after.isalnum() and (not before or before in " ([—–"):
            inside = True
        elif before.isalnum() or (before and before in ".,!?" and not after.isalnum()):
            inside = False
        else:  # spaced on both sides, as in tokenized corpora
            attributed = paragraph[start - 2 : start] == ", " and _ATTRIBUTION.match(paragraph, end)
            inside = mark == "“" or not (inside or attributed)
        return ("“" if inside else "”") * len(mark)

    return _MARK.sub(curled, paragraph)
