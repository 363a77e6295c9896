"""Other forms of a query's words that stemming leaves apart, such as *noise* and *noisy*."""

import re
from collections.abc import Sequence

from pobrl.editing.english import FUNCTION_WORDS
from summ_env.tokens import stems

_ENDING = re.compile(r"(?<=\w{4})(?<!polic)(?:i|iag|is[mt]|al|ou|th)$")  # once stemmed
_SHORTEST = 4


def with_other_forms(query: str, documents: Sequence[str]) -> str:
    """``query``, and for each of its words that ``documents`` lack, the forms that they have."""
    forms = []
    for stem in sorted(set(stems(query)) - FUNCTION_WORDS):
        if len(root := _ENDING.sub("", stem)) >= _SHORTEST:
            starts = re.compile(rf"(?i)\b{re.escape(root)}[a-z]*")
            found = {word: stems(word)[0] for word in set(starts.findall("\n".join(documents)))}
            if stem not in found.values():
                forms += sorted(word for word in found if _ENDING.sub("", found[word]) == root)
    return " ".join([query, *forms])
