"""Rules against a sentence that would mean something else without the one that goes with it."""

import re
from collections.abc import Iterator

from pobrl.editing.english import OTHER_VERBS, SPEECH_VERBS, WEEKDAYS
from pobrl.editing.passages import Passage, Passages

_REFUTATION = re.compile(
    r"""(?x) Or\s+so\b | (?:Nonsense|Not\s+so|Not\s+true|Wrong|False)[.!]
    | (?:Neither|None)\s+(?:\w+\s+){0,3}?(?:is|was|are|were)\s+(?:true|correct)\b
    | (?:\S+\s+){0,5}? (?:
        (?:[Tt]h(?:at|is)|[Ii]t|[Tt]h(?:e|ese|ose|at)\s+(?:claim|report|rumou?r|allegation)s?)
        (?:\s+(?:is|was|are|were|proved|turned\s+out\s+to\s+be|ha(?:s|ve)\s+been)|['’]s)\s+
        (?:\w+\s+)?? (?:wrong|false|untrue|not\s+(?:true|so)|a\s+(?:myth|hoax|lie)|rejected|denied)
      | (?<!had\s)(?:denie[ds]|deny|dispute[ds]|rejected)\s+
        (?:(?:this|that|it)[.,]|th(?:e|ese|ose)\s+(?:claim|report|allegation|charge)s?\b)
      | (?:called|calls|dismissed|described)\s+th(?:e|ese|ose|at)\s+(?:claim|report|allegation)s?\s+
        (?:as\s+)?\W?(?:false|untrue|baseless|unfounded|nonsense)
      | [Tt]h(?:at|is)\s+(?:is|was)\s+(?:the|one|a)\s+(?:claim|rumou?r|theory)\b
      | (?:motion|proposal|plan|idea|offer)\s+
        (?:failed[\s,]*[\d.]|was\s+(?:defeated|rejected|dropped|withdrawn))
      | (?:was|were)\s+(?:never\s+(?:charged|convicted)|later\s+(?:acquitted|cleared))
    )"""
)


_REVERSAL = re.compile(r"(?:But|However|Yet|(?:All e|E)xcept)\b|[^.]{0,60}, however[,.]")
_DENIAL = re.compile(
    r"[^.]{0,149} "
    r"(?:den(?:ie[sd]|ials?)|not true|(?:no|not have any) (?:evidence|information linking))\b"
    r"(?!(?: \S+){0,2} (?:request|motion|bail|parole|appeal|access|entry)\b)"  # which is to refuse
)
_PROMISE = re.compile(
    r"the following (?!day|week|month|year|morning|night)|as follows|n[o'’]t the first time"
    r"|(?:Here|\. here)(?: are|.s| is) |(?:is|s) not only (?!.*\b(?:but|also)\b)"
)
_PROMISING = frozenset(["following", "follows", "first", "here", "only"])
_PROPOSING = frozenset(["proposed", "moved", "suggested"])
_AT_FIRST = re.compile(
    r"(?:[Ii]nitial(?:ly)?|[Aa]t first,?|[Ee]arly) (?:\w+ )?(?:report|said|thought|believed)"
    r"(?!.*\b(?:but|later)\b)"
)
_EARLY = frozenset(["initial", "initially", "first", "early"])
_LATER = re.compile(r"\b(?:[Ll]ater|now|since|actually|[Ii]n fact)\b")
_YEAR = re.compile(r" (?:1[5-9]|20)\d\d\b")
_AGO = re.compile(r"(?:year|decade|month)s? (?:ago|earlier)")
_FARTHEST_DATE = 2  # sentences
_PAST = {verb for verb in OTHER_VERBS if verb[-1] != "s"} | {"was", "were", "had"}
_NOW = WEEKDAYS | SPEECH_VERBS | {"now", "today", "yesterday", "will", "is", "are", "has", "have"}


def required(passage: Passage, passages: Passages) -> Iterator[Passage | None]:
    """Its heading, its question or answer, its denial, and the date of the past that it tells."""
    if passage.under is not None:
        yield passages[passage.under]
    following = passages.text_after(passage)
    promises = not _PROMISING.isdisjoint(passage.unquoted) and _PROMISE.search(passage.narration)
    if (promises and not passage.leads) or _is_refuted(passage, following, passages):
        yield passages.after(passage)
    elif answer := _answer(passage, following, passages):
        yield answer
    if dated := _flashback(passage, passages):
        yield dated
    before = passages.before(passage) if passages.style.informal else None
    if before and before.narration.endswith("?"):
        yield before


def _is_refuted(passage: Passage, following: str, passages: Passages) -> bool:
    """By the next sentence, or by the one after, which the next will then bring in."""
    if _REFUTATION.match(following):
        return True
    further = passages.text_after(passage, 1)
    in_reach = further.startswith(("Neither", "None")) or not _PROPOSING.isdisjoint(passage.words)
    return in_reach and bool(_REFUTATION.match(further)) and not passages.is_lead(passage)


def _answer(passage: Passage, following: str, passages: Passages) -> Passage | None:
    """The next passage, if it is usable and answers or reverses this one."""
    asks = passage.narration[-1] == "?"
    hasty = not _EARLY.isdisjoint(passage.unquoted) and _AT_FIRST.search(passage.narration)
    corrected = hasty and _LATER.search(following)
    signs = bool(_REVERSAL.match(following)) + bool(_DENIAL.match(following))
    if not (asks or corrected or signs > passages.is_lead(passage)):  # a lead has the upshot
        return None
    answer = passages.after(passage)
    return answer if answer and not answer.flaw else None


def _flashback(passage: Passage, passages: Passages) -> Passage | None:
    """The sentence that sets this one in another year. Without that it would seem to be news."""
    if not _is_told_in_the_past(passage) or _is_dated(passage.text):
        return None
    start, last = passage.sentences.start, passage
    above = range(passages.sentences_of(passage.document).start, start)[-_FARTHEST_DATE:]
    if not any(_is_dated(passages.text(s)) for s in above):  # which is quicker than what follows
        return None
    while last.sentences.start > above.start and _is_told_in_the_past(last):
        if last.opens_paragraph and not (last is passage and passage.words[0] == "the"):
            break
        if not (before := passages.before(last)) or before.flaw:
            break
        if _is_dated(before.narration) and WEEKDAYS.isdisjoint(before.words):
            return before
        last = before
    return None


def _is_dated(text: str) -> bool:
    ago = (" ago" in text or " earlier" in text) and _AGO.search(text)
    return bool(ago or "ast year" in text or _YEAR.search(text))


def _is_told_in_the_past(passage: Passage) -> bool:
    """By the writer, and with no day to say when."""
    words = passage.words
    return (
        words is passage.unquoted
        and _NOW.isdisjoint(words)
        and (not _PAST.isdisjoint(words) or any(word.endswith("ed") for word in words))
    )
