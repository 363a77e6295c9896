"""Raised digits stay raised in plain text, or 10³ would read as 103."""

import re

_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_NUMBER = re.compile(r"\s*[-+−]?\d+\s*")
_FOOTNOTE_MARK = re.compile(r"[⁰¹²³⁴-⁹](?<=[.,;:!?”\"].)[⁰¹²³⁴-⁹]*")


def raised(text: str) -> str:
    """A number in superscript characters. Anything else, such as the *st* of *1st*, as it is."""
    return text.translate(_RAISED) if _NUMBER.fullmatch(text) else text


def without_footnote_marks(text: str) -> str:
    """Those after punctuation, which cannot be powers, and would hide the end of a sentence."""
    return _FOOTNOTE_MARK.sub("", text)
