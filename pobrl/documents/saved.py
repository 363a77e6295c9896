"""Summaries that were saved among their sources. Read as one more, they would be cited as one."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from pobrl.editing.boilerplate import dateline_length
from pobrl.editing.layout import for_editing
from pobrl.rendering.escapes import plain
from summ_env.sentences import sentence_texts

_MARKDOWN = re.compile(r"\[\d+\]\n\nSources(?:\n\n- .+)++\Z")
_CITATION = re.compile(r" \[\d+\] ?")
_LONGEST = 100_000  # characters


def saved_summaries(texts: list[str]) -> set[str]:
    """Those of ``texts`` that only list sentences which the rest have."""
    distinct = sorted(set(texts), key=lambda text: (-len(text), text))
    lists = {text: lines for text in distinct if len(lines := _lines(text)) > 1}
    if not lists or len(distinct) == 1:
        return set()
    own = {text: set(_as_printed(text)) for text in distinct}
    holders, found = Counter(chain(*own.values())), set()
    for text, lines in lists.items():  # longest first, since a summary may hold all of a note
        if all(holders[line] > (line in own[text]) for line in lines):
            holders.subtract(own[text])
            found.add(text)
    return found


def _lines(text: str) -> list[str]:
    """The sentences of what is laid out as the text or Markdown format is."""
    if len(text) > _LONGEST:
        return []
    if sources := _MARKDOWN.search(text):
        return _CITATION.split(text[: sources.end()])[:-1]
    return [] if "\n\n" in text.strip() else text.strip().split("\n")


def _as_printed(text: str) -> Iterator[str]:
    """Each sentence, whole and as the editor may trim it."""
    for sentence in map(plain, sentence_texts(for_editing(text))):
        yield sentence
        yield sentence[dateline_length(sentence, text) :]
        yield sentence.lstrip("`\"“„«'‘ ")
