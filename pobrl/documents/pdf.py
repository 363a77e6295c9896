"""Paragraphs from a PDF, which itself knows only where each line is drawn."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from summ_env.extras import require
from summ_env.limits import check_length

from .errors import UnreadableError
from .superscripts import raised

logger = logging.getLogger(__name__)

FEWEST_WORDS = 5  # on a page with a picture; with fewer, the page is taken for a scan
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
BREAK = "\ufffe"  # what PDFium puts in place of a hyphen and line end inside a word
_DIGITS = re.compile(r"[\d.,][\d−-]{0,20}\d")
_RISE = 0.2  # of a line's height
BROKEN_WORD = re.compile(rf"\b(\w++){BREAK}(\w++)")

Box = tuple[float, float, float, float]  # left, bottom, right, top


class Line(NamedTuple):
    """A line of text, and where it is on its page, in points from the bottom left."""

    text: str
    left: float
    right: float
    bottom: float
    height: float


def pdf_text(content: bytes, name: str) -> str:
    """The text in drawing order, without page numbers and running heads."""
    pdfium = require("pypdfium2", "documents", name)
    pages, scans, characters = [], 0, 0
    with pdfium.PdfDocument(content) as document:
        for page in document:
            lines = list(_lines(pdfium, page.get_textpage()))
            words = sum(len(line.text.split()) for line in lines)
            if words < FEWEST_WORDS and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                scans += 1
            else:
                pages.append(lines)
            page.close()
            characters += sum(len(line.text) for line in lines)
            check_length(characters, name)
    text = _mend_words(_join(_without_margins(pages)).translate(LIGATURES))
    if not text.strip():
        raise UnreadableError(f"{name} has no text; if it is a scan, run it through OCR first")
    if 2 * sum(map(str.isalnum, text)) < len(text) - text.count(" "):
        raise UnreadableError(f"{name} has fonts that do not map to letters; run it through OCR")
    if scans:
        logger.warning(f"{name}: {scans} of {scans + len(pages)} pages are pictures with no text")
    return text


def _lines(pdfium: Any, page: Any) -> Iterator[Line]:
    def box(offset: int) -> Box:
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(page, offset)
        return page.get_charbox(index, loose=True) if index >= 0 else (0, 0, 0, 0)

    def as_drawn(digits: re.Match[str]) -> str:
        """With those at its end that stand above the character before them raised."""
        offset = start + _units(digits.string[: digits.start()])
        first, cut = box(offset), len(digits[0])
        while cut > 1 and _is_raised(box(offset + cut - 1), first):
            cut -= 1
        return digits[0][:cut] + raised(digits[0][cut:])

    end = 0
    for text in re.split(f"(?<=[\n{BREAK}])", page.get_text_range()):
        start, end = end, end + _units(text)
        if text.strip():
            left, bottom, _, top = box(start + len(text) - len(text.lstrip()))
            right = box(end - 1 - len(text) + len(text.rstrip()))[2]
            yield Line(_DIGITS.sub(as_drawn, text).strip(), left, right, bottom, top - bottom)


def _units(text: str) -> int:
    """Its length in UTF-16 units, as PDFium counts."""
    return len(text.encode("utf-16-le")) // 2


def _is_raised(box: Box, earlier: Box) -> bool:
    """Above the line of an ``earlier`` character and to its right, so not merely rotated."""
    left, bottom, right, top = earlier
    return box[0] > (left + right) / 2 and box[1] - bottom > _RISE * (top - bottom) > 0


def _without_margins(pages: list[list[Line]]) -> list[Line]:
    """Drop the lines at the edges of pages that, but for digits, recur at the same height."""

    def key(line: Line) -> tuple[str, str]:
        return re.sub(r"\d+", "0", line.text), f"{line.bottom:.0f}"

    counts = Counter(key(line) for lines in pages for line in {*lines[:2], *lines[-2:]})
    enough = 2 if len(pages) < 5 else 3
    return [line for lines in pages for line in lines if counts[key(line)] < enough]


def _join(lines: list[Line]) -> str:
    """A paragraph starts after a short line or a gap, at an indent, or with a new type size."""
    drops = [above.bottom - line.bottom for above, line in pairwise(lines)]
    steps = sorted(drop for drop, line in zip(drops, lines, strict=False) if drop > line.height / 2)
    spacing = steps[len(steps) // 5] if steps else 0  # in news, most steps are between paragraphs
    parts = [line.text for line in lines[:1]]
    for (above, line), drop in zip(pairwise(lines), drops, strict=True):
        indented = line.left - above.left > line.height / 2 and line.right - above.right > 1
        starts = not line.text[0].islower() and (
            above.right - above.left < 0.7 * (line.right - line.left)
            or drop > 1.25 * spacing
            or (drop > 0 and indented)
            or abs(line.height - above.height) > 0.15 * above.height
        )
        parts += ["" if above.text.endswith(BREAK) else "\n\n" if starts else " ", line.text]
    return "".join(parts)


def _mend_words(text: str) -> str:
    """Tell part-time from sum-mary at the end of a line by how the rest of the text spells it."""
    words = set(re.findall(r"[\w-]+", text.lower()))
    splits_words = any((a + b).lower() in words for a, b in BROKEN_WORD.findall(text))

    def mended(match: re.Match) -> str:
        hyphenated = "-".join(match.groups())
        own_hyphen = not splits_words or hyphenated.lower() in words
        return hyphenated if own_hyphen else "".join(match.groups())

    return BROKEN_WORD.sub(mended, text).replace(BREAK, "-")
