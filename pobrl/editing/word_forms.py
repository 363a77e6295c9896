"""Other forms of a query's words that stemming leaves apart, such as *noise* and *noisy*."""

import re

_FORMS = {  # what stands before an ending that can be changed, and the others that it may have
    re.compile(r"\b(?!polic)([a-z]{3,}[cksz])[ey]?\b"): ("e", "y"),
    re.compile(r"\b([a-z]{4,})is[mt]s?\b"): ("ism", "ist"),
    re.compile(r"\b([a-z]{4,})(?:iage|ied)\b"): ("iage", "ied"),
}


def with_other_forms(query: str) -> str:
    """``query`` and some guesses. One that is no word matches nothing."""
    forms = (
        start + ending
        for pattern, endings in _FORMS.items()
        for start in pattern.findall(query.lower())
        for ending in endings
    )
    return " ".join([query, *forms])
