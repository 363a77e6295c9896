"""Which line breaks end a paragraph, and which only wrap it."""

import re
from collections.abc import Iterator
from itertools import pairwise

BREAK = "\x1e"
"""The record separator: a line end that is never a mere wrap."""
BULLET = re.compile(r"(?:[-*•◦▪‣·]|\(?\d{1,2}[.)])\s")
_NARROWEST_WRAP = 50
_WIDEST_WRAP = 130
_FULL_LINE = 0.75  # of the width; lines from proportional type differ in length


def paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """Yield the ``(start, end)`` of each paragraph, heading or list item."""
    block: list[tuple[int, str]] = []  # the start and text of each line since a blank one
    offset = 0
    for line in [*text.splitlines(keepends=True), ""]:
        if stripped := line.strip():
            block.append((offset + line.index(stripped[0]), stripped))
        if block and (not stripped or line[-1] == BREAK):
            yield from _unwrap(block)
            block = []
        offset += len(line)


def _unwrap(block: list[tuple[int, str]]) -> Iterator[tuple[int, int]]:
    start = block[0][0]
    if len(block) > 1:
        width = max([_NARROWEST_WRAP, *(len(line) for _, line in block if " " in line)])
        listed = bool(BULLET.match(block[0][1]))
        for (offset, line), (next_offset, next_line) in pairwise(block):
            had_room = len(line) + 1 + len(next_line.split(None, 1)[0]) < _FULL_LINE * width
            ended = had_room or width > _WIDEST_WRAP
            item = bool(BULLET.match(next_line)) and (ended or listed or line.endswith(":"))
            if item or (ended and not next_line[0].islower()):
                yield start, offset + len(line)
                start, listed = next_offset, item
    yield start, block[-1][0] + len(block[-1][1])


def on_one_line(text: str) -> str:
    """With single spaces between the words. Most text has them already, which is quick to see."""
    plain = "  " not in text and text.isprintable()  # no white space but a space is
    return text.strip(" ") if plain else " ".join(text.split())
