"""Words as ROUGE counts them, and their int32 codes: ``word_id << FLAG_BITS | flags``."""

import unicodedata
from array import array
from functools import cache

import numpy as np
import regex
from rouge_score_rs.tokenizers import DefaultTokenizer

from summ_env.vocabulary import vocabulary

FLAG_BITS = 8
CAPITAL = 1  # starts with a capital letter
JOINED = 2  # no space before it, like the "s" of "it's"
QUOTED = 4  # inside double quotation marks
BRACKETED = 8  # inside brackets
COMMA = 16  # this and the flags below are for the punctuation after the word
PERIOD = 32
PAUSE = 64  # a colon, semicolon, dash, slash or bar
EXCLAIM = 128  # a question or exclamation mark

OPENS = 1
"""In the code of a punctuation mark (word id 0), tells an opening mark from a closing one."""

_MARKS = {
    "“": QUOTED | OPENS,
    "”": QUOTED,
    **dict.fromkeys("([", BRACKETED | OPENS),
    **dict.fromkeys(")]", BRACKETED),
    ",": COMMA,
    ".": PERIOD,
    **dict.fromkeys([*":;—–/|", "--"], PAUSE),
    **dict.fromkeys("?!", EXCLAIM),
}
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_WORD_OR_MARK = regex.compile(_WORD.pattern + r"|--|\S")
_INVISIBLE = regex.compile(r"[\u00ad\u200c\u200d\u2060]")
_porter = DefaultTokenizer(use_stemmer=True).tokenize


def stems(text: str) -> list[str]:
    """Lower-cased words in any script, Porter-stemmed if ASCII. On ASCII text, rouge-score's."""
    if text.isascii():
        return list(_porter(text))
    return [_stem(word) for word in _WORD.findall(_normal(text))]


@cache
def word_ids(words: frozenset[str]) -> np.ndarray:
    """The ids of those of ``words`` that the vocabulary has."""
    wanted = set(stems(" ".join(words)))
    return np.array([i for i, stem in enumerate(vocabulary()) if stem in wanted])


def _normal(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))


def _stem(word: str) -> str:
    return _porter(word)[0] if word.isascii() else word.lower()


class Lexicon(dict[str, bytes]):
    """Maps a white-space-separated word to the codes of its tokens and marks, stemming it once.

    Words outside the vocabulary get ids in order of first sight; ``encode`` renumbers them.
    """

    def __init__(self) -> None:
        self.ids = {stem: i for i, stem in enumerate(vocabulary())}
        self["-"] = array("i", [PAUSE]).tobytes()

    def __missing__(self, word: str) -> bytes:
        if word[-1] in ",." and word[:-1].isalnum():
            self[word] = packed = self[word[:-1]] + self[word[-1]]
            return packed
        codes = array("i")
        joined = 0
        plain = word.isascii() and word.isalnum()
        for part in [word] if plain else _WORD_OR_MARK.findall(_normal(word)):
            if part in _MARKS:
                codes.append(_MARKS[part])
            elif plain or _WORD.match(part):
                word_id = self.ids.setdefault(_stem(part), len(self.ids))
                codes.append(word_id << FLAG_BITS | joined | CAPITAL * part[0].isupper())
                joined = JOINED
        self[word] = packed = codes.tobytes()
        return packed
