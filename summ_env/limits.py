"""How much input is accepted. A 1,000-page book has about three million characters."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

from .errors import InputError

MAX_CHARACTERS = 20_000_000  # in the documents of one cluster
MAX_BYTES = 200_000_000  # in anything that is read whole: a document, a record or a JSON array


def check_characters(texts: Iterable[str], name: str = "the input") -> None:
    """Refuse texts that are together too long for one cluster."""
    check_length(sum(map(len, texts)), name)


def check_length(characters: int, name: str) -> None:
    """The same, for a count that is kept while reading."""
    if characters > MAX_CHARACTERS:
        raise InputError(f"{name} is over the limit of {MAX_CHARACTERS:,} characters of text")


def check_bytes(size: int, name: str) -> None:
    """Refuse something too large to be read whole."""
    if size > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES // 10**6} MB")


def check_count(name: str, value: Any) -> None:
    """Refuse anything but ``None`` or a whole number from 1 up."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if value is not None and not (whole and value >= 1):
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r:.60}")
