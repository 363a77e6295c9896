"""Sentence splitting with offsets: nupunkt on each paragraph, and rules for what it misses."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import nupunkt

from summ_env.paragraphs import on_one_line, paragraphs
from summ_env.quotes import SPEECH, curl

LONGEST_SENTENCE = 100
"""A run of more words than this is cut into pieces of at most ``LONGEST_PIECE``."""
LONGEST_PIECE = 30

# nupunkt's list of abbreviations has thousands of whole words in it ("month", "found").
_LONG_ABBREVIATIONS = """
    admin amdt approx ariz assn assoc asst atty bldg blvd bros calif capt cert cmdr colo comm
    cong conn const corp dept dist educ figs govt ibid indus inst messrs mich minn
    mass mont okla para prof reps sens sept sess stat supp supt tenn univ vols wash
"""
_SHORT_WORDS = """
    ad add ago all am an ant art at bat bed bee bin bus can cap car ceo cow day dig ex hay hen how
    hum ill in lab leg lit low me met mum ok or pat pen pet pin pop raw row saw sir so sub sum sun
    tax ten vet win
"""
_OPENER = "a|after|and|but|he|her|his|she|that|the|there|they|this|we|when"  # for lower-cased text
_GLUED_STOP = re.compile(
    rf"[.!?](?<=[a-zß-ÿа-я0-9)]{{2}}.)”?(?=“|[A-ZА-Я][a-zß-ÿа-я]|(?:A|I|{_OPENER})\s)"
)
_STOP, _SPACED_STOP = re.compile(r"[.!?…]"), re.compile(r"\.(?=  ?[^\W\d_])")
_ADDRESS = re.compile(r"[/@_=\\]|www\.")
_OTHER_STOP = re.compile(  # one class first, to scan fast
    r"[.。！？।؟۔։።](?:(?<!\.)[。！？।؟۔։።]*|(?<=\w\w\.)(?= ”))"
)
_TITLES = ("Mr", "Mrs", "Ms", "Dr", "Lt", "Gen", "Sen", "Rep", "Sgt", "Gov", "Col", "Rev", "Cmdr")
_GOES_ON = re.compile(  # after a title, or before lower case as in "the G.O.P. leader"
    "|".join(rf"(?<=\b{title}\.)" for title in _TITLES) + r"|(?:(?<=[A-Z]\.)|(?<=!))\s+[a-z]"
)
_CLOSERS = re.compile(r"(?:\s*[”)\]]|[’'](?!\w)|\s*'(?=\s*”))*[.!?]*\s*")
_ASKED = re.compile(r"[?!]\s*”+\s*$")
_ATTRIBUTION = re.compile(SPEECH)
_OVERLONG = re.compile(r"\s\S{200,}")
_WORD = re.compile(r"\S+")


def split(text: str) -> list[tuple[int, int]]:
    """Return the ``(start, end)`` of each sentence, with no white space at either edge."""
    return [(start, end) for start, end, _ in split_curled(text)]


def sentence_texts(text: str) -> list[str]:
    """Return the sentences of ``text``, each on one line with single spaces."""
    return [on_one_line(text[start:end]) for start, end in split(text)]


def split_curled(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield each sentence's start, end, and text with curled quotation marks."""
    text = text.replace("\ufeff", " ")
    for offset, end in paragraphs(text):
        paragraph = curl(text[offset:end].replace("\n", " ").replace("\r", " "))
        for start, stop in pairwise(_boundaries(paragraph)):
            sentence = paragraph[start:stop].rstrip()
            if len(sentence) > 2 * LONGEST_SENTENCE and len(sentence.split()) > LONGEST_SENTENCE:
                for left, right in _pieces(sentence):
                    yield offset + start + left, offset + start + right, sentence[left:right]
            else:
                yield offset + start, offset + start + len(sentence), sentence


@cache
def _punkt() -> nupunkt.PunktSentenceTokenizer:
    punkt = nupunkt.PunktSentenceTokenizer.from_json(nupunkt.load_default_model().to_json())
    short_words = _SHORT_WORDS.split()
    for word in punkt.abbreviations - set(_LONG_ABBREVIATIONS.split()):
        if (len(word) > 3 and word.isalpha()) or word in short_words:
            punkt.remove_abbreviation(word)
    return punkt


@cache
def _abbreviations() -> frozenset[str]:
    return _punkt().abbreviations


def _stops(paragraph: str) -> list[int]:
    """Where nupunkt ends a sentence. To save time it is not asked about a plain word's stop."""
    plain, abbreviations = [], _abbreviations()
    for stop in _SPACED_STOP.finditer(paragraph):
        start = paragraph.rfind(" ", max(0, stop.start() - 30), stop.start())
        word = paragraph[start + 1 : stop.start()] if start > 0 else ""
        if len(word) > 1 and word.isalpha() and word.lower() not in abbreviations:
            plain.append(stop.end())
    stops = list(plain)
    for start, end in pairwise([0, *plain, len(paragraph)]):
        if _STOP.search(paragraph[start:end].rstrip("”)")[:-1]):
            # It is quadratic in word length, and an opening quote would hide an abbreviation.
            seen = _OVERLONG.sub(_blotted, " " + paragraph[start:end])[1:].replace("“", " ")
            lead = "x" * bool(start)  # or an initial would pass for the number of a list item
            spans = _punkt().span_tokenize(lead + seen, realign_boundaries=False)
            stops += [start - len(lead) + stop for _, stop in spans][:-1]
    return stops


def _blotted(word: re.Match[str]) -> str:
    return " " + "x" * (len(word[0]) - 1)


def _boundaries(paragraph: str) -> list[int]:
    """Where each sentence starts, and then the end of the paragraph."""
    stops = _stops(paragraph)
    stops += [stop.end() for stop in _GLUED_STOP.finditer(paragraph) if _ends_sentence(stop)]
    stops += [stop.end() for stop in _OTHER_STOP.finditer(paragraph)]
    starts, start = [0], 0
    for stop in sorted(stops):
        if stop <= start or _GOES_ON.match(paragraph, stop):
            continue
        closers = _CLOSERS.match(paragraph, stop)
        start = closers.end() if closers else stop
        if start == len(paragraph) or paragraph[start] in ",;:":
            continue
        if _ASKED.search(paragraph, stop - 1, start) and _ATTRIBUTION.match(paragraph, start):
            continue
        starts.append(start)
    return [*starts, len(paragraph)]


def _ends_sentence(stop: re.Match[str]) -> bool:
    """Whether a stop with no space after it would end a sentence if it had one."""
    before = stop.string[max(0, stop.start() - 60) : stop.start() + 1].rsplit(" ", 1)[-1]
    after = stop.string[stop.end() : stop.end() + 60].split(" ", 1)[0]
    return not _ADDRESS.search(before + after) and _punkt().text_contains_sentbreak(
        f"{before} {after.capitalize()}"
    )


def _pieces(run: str) -> Iterator[tuple[int, int]]:
    """Cut an overlong run, after punctuation where the second half of a piece has any."""
    words = list(_WORD.finditer(run))
    first = 0
    while first < len(words):
        last = min(first + LONGEST_PIECE, len(words)) - 1
        if last < len(words) - 1:
            late = range(last, first + LONGEST_PIECE // 2, -1)
            last = next((i for i in late if words[i][0][-1] in ".;:,—"), last)
        yield words[first].start(), words[last].end()
        first = last + 1
