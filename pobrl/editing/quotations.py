"""Keep a quotation in one piece, and tell a writer's words from those that are quoted."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from summ_env.encoding import EncodedCorpus, Sentences
from summ_env.quotes import curl
from summ_env.tokens import QUOTED

_LONGEST = 30  # sentences, after which a quotation mark is taken to be a stray one
_LONGEST_PARAGRAPH = 1000  # characters
_BLANK_LINE = re.compile(r"\n\s*\n")
_SINGLE_MARK = re.compile(r"['‘’](?:(?<!\w.)|(?!\w))")
_QUOTATION = re.compile(r"“[^“”]*”")


def mark_quotations(paragraph: str) -> str:
    """Write quotation marks as “ and ”, the British single ones too, keeping the length."""
    curled = curl(paragraph.replace("‘‘", "``").replace("’’", "''"))
    if "“" in curled or "”" in curled:
        return curled.replace("““", " “").replace("””", "” ")  # marks of two characters
    inside = False

    def double(match: re.Match[str]) -> str:
        nonlocal inside
        start, end = match.span()
        before, after = paragraph[start - 1 : start], paragraph[end : end + 1]
        if after.isalpha() and not inside:
            inside = True
            return "“"
        if not after.isalnum() and before.strip() and (inside or before in ".,!?"):
            inside = False
            return "”"
        return match[0]

    return _SINGLE_MARK.sub(double, paragraph)


def is_open(marked: str) -> bool:
    """Whether marked text ends inside a quotation."""
    return marked.rfind("“") > marked.rfind("”")


def whole_quotations(sentences: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Cut a paragraph's marked sentences into the shortest runs that split no quotation."""
    first, inside = 0, False
    for end, sentence in enumerate(sentences, 1):
        if "“" in sentence or "”" in sentence:
            inside = is_open(sentence)
        if not inside or end == len(sentences) or end - first == _LONGEST:
            yield first, end
            first, inside = end, False


def without_run_ons(corpus: EncodedCorpus) -> Sentences:
    """The source, but that a quotation which never closes is not taken past its paragraph."""
    text, tokens = corpus.source, corpus.source.tokens.copy()
    starts = text.token_start
    carried = np.flatnonzero(tokens[starts[1:-1]] & tokens[starts[1:-1] - 1] & QUOTED) + 1
    clusters = np.searchsorted(text.sentence_start, carried, "right") - 1
    for s, cluster in zip(carried.tolist(), clusters.tolist(), strict=True):
        document, end = corpus.cluster(cluster).documents[text.document[s]], corpus.spans[s, 1]
        *above, paragraph = _BLANK_LINE.split(document[max(0, end - _LONGEST_PARAGRAPH) : end])
        if above and not any(mark in paragraph for mark in '"“„«`'):
            tokens[starts[s] : starts[s + 1]] &= ~QUOTED
    return text._replace(tokens=tokens)


def narration(text: str) -> str | None:
    """Marked text with each quotation emptied, or ``None`` if a mark has no partner."""
    if "“" not in text and "”" not in text:
        return text
    rest = _QUOTATION.sub("…", text)
    return None if "“" in rest or "”" in rest else rest
