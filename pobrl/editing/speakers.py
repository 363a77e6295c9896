"""Rules against a join that would make the wrong person seem to speak or act.

Those that go by a word with harmless uses, such as *it* or *but*, need the judge's doubt too.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from pobrl.editing import answers
from pobrl.editing.english import (
    BODIES,
    CALENDAR,
    FUNCTION_WORDS,
    NOT_SURNAMES,
    PEOPLE,
    PERIODS,
    PREPOSITIONS,
    SPEECH_VERBS,
    SPOKESPEOPLE,
    SUBORDINATORS,
)
from pobrl.editing.passages import Flaw, Passage, Passages
from summ_env.tokens import stems
from summ_env.vocabulary import vocabulary

_FARTHEST_ANTECEDENT = 10  # passages
_ONE_CLAUSE = 6  # words
_COMMON = 8000  # words; with fewer, too many other words pass for names
_SAYS = "|".join(sorted(SPEECH_VERBS))
_PRONOUN_SPEAKS = re.compile(rf"[,…] (?:s?he|they) (?:{_SAYS})\b")
_SOMEONE = BODIES | {"man", "woman", "old", "pair", "statement"}  # whichever came last
_ANYONE = "|".join(sorted(_SOMEONE))
# Each pattern starts with fixed letters, which makes its search quick.
_SOMEONE_SPEAKS = re.compile(
    rf"he (?:(?<=\b[Tt]he )(?:\S+-)?(?:{_ANYONE}) (?:\w+ )?(?:{_SAYS})\b"
    rf"|(?:(?<=said the )|(?<=according to the ))(?:{_ANYONE})[,.])"
)
_SOMETHING_SPEAKS = re.compile(rf"… (?:it (?:{_SAYS})|(?:{_SAYS}) th(?:at|is) \w+)[,.]")
_SPEAKS_LATER = re.compile(rf"(?:{_SAYS}) afterwards?[,.]")
_GOES_ON = frozenset(["but", "and", "yet", "instead", "then", "however", "it", "that", "they"])
_TIMES = PERIODS | CALENDAR | {"who"}
_POINTERS = frozenset(["this", "that", "these", "those"])
_POINTING = _POINTERS | {"same"}
_BARE_POINTER = re.compile(
    r"\b(?:this|that)\.$|\b(?:for|of|to) that (?:is|are|was|were)\b"
    r"|\bthat (?:much|many) (?!of|more|less)\w+[,.]|the same (?:situation|position|thing|way)\.$"
    r"|\bth[eo]se (?:allegations|accusations|charges|claims|comments|remarks|reports|sources)\b"
)
_GOES_BACK = re.compile(
    r"At the time,|Next\b(?! (?:week|month|year))|It is that|The (?:next|third|latter) "
    rf"|The (?:comments?|remarks?|(?:{_ANYONE}) also) "
    r"|(?:\w+ ){1,5}(?:such (?!as |an? )|these (?!days)|at the time (?!of))"
)
_THINGS = frozenset(["it", "they", "them"])
_EARLY_THING = re.compile(  # too early for what it stands for to be in the same sentence
    r"(?:\w+ ){2,4}(?:it|them)(?:\.$| (?:to|in|on|for|with|by|from|at|back|up|out)\b)"
    r"|(?:Today|Now|Later|Soon|Once),? (?:it|they) "
    r"|(?:On|In|At|By) (?:\w+,? ){1,3}they "
)
_HE_OR_SHE = frozenset(["he", "him", "his", "she", "her"])
_FRONTED = PREPOSITIONS | SUBORDINATORS
_NAME = re.compile(r"[A-ZÀ-Þ][\w-]*\.? ?(?:[A-ZÀ-Þ][\w-]*\.? ?)*")
_NOT_NAMES = FUNCTION_WORDS | CALENDAR
_BEFORE_THINGS = frozenset(["the", "a", "an", "in", "near"])
_THING_NEXT = re.compile(rf"\b(?:{'|'.join(sorted(_BEFORE_THINGS))}) $")


def required(passage: Passage, passages: Passages, doubted: bool) -> Iterator[Passage | None]:
    """The passages that must come with ``passage``. ``None`` is one that cannot be had."""
    words, narration = passage.unquoted, passage.narration
    yield from answers.required(passage, passages)
    if passage.runs_on:
        yield (following := _continuation(passage, passages))
        if not words and following and following.unquoted:  # which names the speaker
            return
    if not words:
        yield _speaker(passage, passages)
        return
    if narration[-1] == ":" and not passage.leads:  # it must lead into a quotation
        following = passages.after(passage)
        yield following if following and not (following.flaw or following.unquoted) else None
    if _needs_person(passage, passages) or _is_described(passage):
        antecedent = _antecedent(passage, passages)
        unnamed = words[0] in _HE_OR_SHE or _PRONOUN_SPEAKS.search(narration)
        if antecedent or unnamed or doubted:  # else it has the person, by a word that no list has
            yield antecedent
    elif passage.words is not words and _lacks_person(passage.words, passage, passages):
        yield from filter(None, [_antecedent(passage, passages)])  # for someone who is spoken of
    first, second = [*passage.words[:2], ""][:2]
    if first == "it" and passages.before(passage) is None:
        return  # as in "It is clear that", since there is nothing that it could stand for
    if (
        (not _SOMEONE.isdisjoint(words) and _SOMEONE_SPEAKS.search(narration))
        or _SOMETHING_SPEAKS.search(narration)
        or ("afterward" in narration and _SPEAKS_LATER.search(narration))
    ):
        before = passages.before(passage)
        # A lead, with at most a headline above it, may well end in "the council said".
        if before and (not before.flaw or passages.before(before)):
            yield before
    if (
        (first in _GOES_ON and passage.text[0] != "“" and doubted)
        or (first in _POINTERS and second not in _TIMES)
        or (_GOES_BACK.match(narration) and passages.before(passage))
        or (not _POINTING.isdisjoint(words) and _BARE_POINTER.search(narration))
        or (" this one" in narration and not passages.style.informal)  # or it is what is reviewed
        or (not _THINGS.isdisjoint(words[:5]) and _EARLY_THING.match(narration))
    ):
        yield passages.before(passage)


def _is_described(passage: Passage) -> bool:
    """Whether someone speaks who is only *the actress*, which means whichever came last."""
    words = passage.unquoted
    return (
        "the" in words[:1]
        and not PEOPLE.isdisjoint(words[1:2])
        and (words[2:3] == ["who"] or not SPEECH_VERBS.isdisjoint(words[2:3]))
    )


def _continuation(passage: Passage, passages: Passages) -> Passage | None:
    """The next paragraph of a quotation, unless it names a second speaker: then a mark was lost."""
    following, before = passages.after(passage), passages.before(passage)
    if not following or not following.unquoted or _pronoun_speaking(following):
        return following
    if passage.opens_paragraph and not passage.unquoted and not (before and before.runs_on):
        return following
    named = set(_names(following, passages)).intersection(following.unquoted)
    return following if named & {*passage.unquoted, *(before.unquoted if before else ())} else None


def _speaker(quotation: Passage, passages: Passages) -> Passage | None:
    """The passage before a bare quotation, if that says or inherits who is speaking."""
    before = passages.before(quotation)
    if before is None or before.flaw:
        return None
    if before.runs_on:
        return before
    if not before.unquoted:  # closing a quotation and a paragraph is how the speaker changes
        return None if quotation.opens_paragraph else before
    return before if before.narration[-1] == ":" or _speaks(before, passages) else None


def _antecedent(passage: Passage, passages: Passages) -> Passage | None:
    """The nearest passage with someone for a pronoun to be: for *she said*, a speaker."""
    speaker = _pronoun_speaking(passage)
    earlier = passage
    for distance in range(_FARTHEST_ANTECEDENT):
        if (before := passages.before(earlier)) is None:
            break
        apart, earlier = earlier.opens_paragraph, before
        if earlier.flaw is Flaw.BOILERPLATE and apart:  # as a caption or an advert is
            continue
        if earlier.flaw:
            break
        if speaker and not earlier.unquoted:
            continue
        if speaker in earlier.unquoted and _needs_person(earlier, passages):
            if _pronoun_speaking(earlier) == speaker:
                continue
            return earlier  # which is about the same person, and will bring them in
        if speaker == "they" or _has_person(earlier.unquoted, earlier, passages):
            return earlier if not (speaker and distance) or _speaks(earlier, passages) else None
    return None


def _needs_person(passage: Passage, passages: Passages) -> bool:
    """Whether the writer's *he* or *she*, or a *they* who speak, has nobody in it to be."""
    words = passage.unquoted
    if "they" not in words and _HE_OR_SHE.isdisjoint(words):
        return False
    # In "When Quill called, she said that", it is Quill who speaks.
    speaks = words[0] not in SUBORDINATORS and _PRONOUN_SPEAKS.search(passage.narration)
    return bool(speaks) or _lacks_person(words, passage, passages)


def _lacks_person(words: list[str], passage: Passage, passages: Passages) -> bool:
    if not (pronouns := _HE_OR_SHE.intersection(words)):
        return False
    before = words[: min(map(words.index, pronouns))]
    if len(before) + 1 == len(words) <= _ONE_CLAUSE:
        return True  # In "Quill wrote to her", she is not Quill.
    if 0 < len(before) < 4 and words[0] in _FRONTED:
        before = [word for word in words[:12] if word not in PEOPLE]  # "In her talk, Quill ..."
    elif not SPOKESPEOPLE.isdisjoint(before) and not SPEECH_VERBS.isdisjoint(before[-3:]):
        return True  # In "Sheriff Quill said she fled", it was someone else who fled.
    return not _has_person(before, passage, passages)


def _pronoun_speaking(passage: Passage) -> str | None:
    words = passage.unquoted
    for i, word in enumerate(words):
        if word in ("he", "she", "they") and not SPEECH_VERBS.isdisjoint(words[i + 1 : i + 3]):
            return word
    return None


def _speaks(passage: Passage, passages: Passages) -> bool:
    """Whether someone speaks in ``passage``, or it is about someone who could go on to."""
    return (
        ",”" in passage.text  # whatever the verb that follows
        or not SPEECH_VERBS.isdisjoint(passage.unquoted)
        or any(name in passage.words[:3] for name in _names(passage, passages))
    )


def _has_person(words: list[str], passage: Passage, passages: Passages) -> bool:
    """Whether ``words``, which are from ``passage``, have someone for a later pronoun to be."""
    if "old" in words or not PEOPLE.isdisjoint(words):
        return True
    return bool(words) and any(name in words for name in _names(passage, passages))


def _names(passage: Passage, passages: Passages) -> Iterator[str]:
    """In lower case, the words of full names, and surnames that the document has given in full."""
    if passages.style.lower_cased:
        yield from filter(_may_be_a_name, passage.words)
        return
    for run in _NAME.finditer(passage.text):
        words = run[0].replace(".", " ").split()
        parts = [word for word in words if word.lower() not in _NOT_NAMES and not word.isupper()]
        if not parts or parts[-1].lower() in NOT_SURNAMES:
            continue
        start = run.start()
        if words[0].lower() in _BEFORE_THINGS or _THING_NEXT.search(passage.text, start - 5, start):
            continue
        if len(parts) > 1 or passages.gave_in_full(parts[0], passage):
            yield from (part.lower().rpartition("-")[2] for part in parts)


@lru_cache(maxsize=1 << 16)
def _may_be_a_name(word: str) -> bool:
    plain = word.isalpha() and len(word) > 2 and not word.endswith(("ed", "ing", "ly", "ion"))
    return plain and _common().isdisjoint(stems(word))


@cache
def _common() -> frozenset[str]:
    return frozenset(vocabulary()[:_COMMON])
