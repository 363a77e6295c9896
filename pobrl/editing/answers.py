"""Rules against a sentence that would mean something else without the one that goes with it."""

import re
from collections.abc import Iterator

from pobrl.editing.passages import Passage, Passages

_REFUTATION = re.compile(
    r"""(?x) Or\s+so\b
    | (?:\S+\s+){0,5}? (?:
        (?:[Tt]h(?:at|is)|[Ii]t|[Tt]h(?:e|ese|ose|at)\s+(?:claim|report|rumou?r|allegation)s?)
        (?:\s+(?:is|was|are|were|proved|turned\s+out\s+to\s+be|ha(?:s|ve)\s+been)|['’]s)\s+
        (?:\w+\s+)?? (?:wrong|false|untrue|not\s+(?:true|so)|a\s+(?:myth|hoax|lie)|rejected|denied)
      | (?:denie[ds]|deny|dispute[ds]|rejected)\s+
        (?:(?:this|that|it)[.,]|th(?:e|ese|ose)\s+(?:claim|report|allegation|charge)s?\b)
      | (?:motion|proposal|plan|idea|offer)\s+was\s+(?:defeated|rejected|dropped|withdrawn)
    )"""
)


def required(passage: Passage, passages: Passages) -> Iterator[Passage | None]:
    """An item needs its heading, a question and its answer each other, and a claim its denial."""
    if passage.under is not None:
        yield passages[passage.under]
    if passages.match_after(passage, _REFUTATION):
        yield passages.after(passage)
    elif passage.narration[-1] == "?" and (answer := passages.after(passage)) and not answer.flaw:
        yield answer
    before = passages.before(passage) if passages.style.informal else None
    if before and before.narration.endswith("?"):
        yield before
