"""From a record with anyone's column names to a cluster."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from ..cluster import Cluster
from ..errors import InputError
from ..limits import check_characters

# The second group of names counts only if none of the first is there: beside "text", a column
# "source" is the publisher.
USUAL_NAMES = {
    "documents": [
        {"document", "doc", "article", "text", "content", "body"},
        {"source", "src", "input"},
    ],
    "summaries": [{"summary", "highlight", "abstract"}, {"reference", "target", "tgt"}],
    "id": [{"id"}, {"clusterid"}],
}
SEPARATOR = re.compile(r"\|{5,}|story_separator_special_tag")


class Row(NamedTuple):
    """What a file holds at one place: a record, or the reason why it cannot be parsed."""

    place: str
    record: Any


@dataclass(frozen=True)
class BadRecord:
    """Stands where a record could not be read, so that those after it keep their places."""

    id: str
    error: str


@dataclass(frozen=True)
class Columns:
    """The columns that a user has named. The others are found by their usual names."""

    documents: str | Sequence[str] | None = None
    summaries: str | Sequence[str] | None = None
    id: str | None = None

    def candidates(self, role: str, header: Collection) -> list[Any]:
        """The names in ``header`` that could hold ``role``, whatever their case and spacing."""
        if (given := self._given(role)) is not None:
            return [name for wanted in given for name in header if _fold(name) == _fold(wanted)]
        for usual in USUAL_NAMES[role]:
            if found := [name for name in header if _stem(name) in usual]:
                return found
        return []

    def find(self, role: str, header: Collection) -> list[Any]:
        """The columns that hold ``role``. It is an error if they are missing or in doubt."""
        found, given = self.candidates(role, header), self._given(role)
        advice = f"name the right one with --{role}-column"
        for wanted in given or ():
            if _fold(wanted) not in map(_fold, found):
                raise InputError(f"no column {wanted!r} among {_listed(header)}")
        if given is None and len(set(map(_stem, found))) > 1:
            raise InputError(f"any of {_listed(found)} could hold the {role}; {advice}")
        if not found and role == "documents":
            raise InputError(f"no column of documents among {_listed(header)}; {advice}")
        return found

    def _given(self, role: str) -> Sequence[str] | None:
        given = getattr(self, role)
        return [given] if isinstance(given, str) else given


def to_entry(row: Row, name: str, columns: Columns) -> Cluster | BadRecord:
    """The cluster in ``row``. Without an id of its own, it is known by ``name``."""
    record = row.record
    try:
        if isinstance(record, InputError):
            raise record
        if isinstance(record, Cluster):
            return record
        if not isinstance(record, Mapping):
            raise InputError(f"expected a record with named columns, found {_kind(record)}")
        name = _own_id(record, columns) or name
        documents = [
            document
            for column in columns.find("documents", record)
            for text in _texts(record[column], column)
            for document in split_documents(text)
        ]
        summaries = [
            text.strip().removeprefix("– ")  # as Multi-News opens every summary
            for column in columns.find("summaries", record)
            for text in _texts(record[column], column)
            if text.strip()
        ]
        check_characters(documents + summaries, "the record")
    except InputError as error:
        return BadRecord(name, f"{row.place}: {error}")
    return Cluster(name, tuple(documents), tuple(summaries))


def split_documents(text: str) -> list[str]:
    """Undo the markers with which Multi-News fits a cluster on one line."""
    if "NEWLINE_CHAR" in text:
        text = "\n".join(line.strip() for line in text.split("NEWLINE_CHAR"))
    if "|||||" not in text and "story_separator_special_tag" not in text:
        return [text]
    return [part.strip() for part in SEPARATOR.split(text) if part.strip()]


def named_documents(name: str, text: str) -> list[tuple[str, str]]:
    """The name and text of each of ``split_documents``, numbered if there are several."""
    parts = split_documents(text)
    if len(parts) == 1:
        return [(name, parts[0])]
    return [(f"{name} ({i})", part) for i, part in enumerate(parts, 1)]


def _own_id(record: Mapping, columns: Columns) -> str:
    for column in columns.find("id", record):
        if _is_a_column(record[column]) and all(map(_is_a_column, record.values())):
            raise InputError("it holds whole columns; save a record for each cluster, with one id")
        if record[column] is not None:
            return _whole_characters(str(record[column]).strip())
    return ""


def _is_a_column(cell: Any) -> bool:
    return isinstance(cell, list) and len(cell) > 1


def _texts(cell: Any, column: str) -> list[str]:
    """A cell holds nothing, a text, or a list of texts or of records such as {"text": ...}."""
    if isinstance(cell, str):
        return [_whole_characters(cell)] if cell.strip() else []
    if cell is None or (isinstance(cell, float) and cell != cell):  # pandas has NaN for nothing
        return []
    if isinstance(cell, Mapping | bytes) or not isinstance(cell, Iterable):
        raise InputError(f"column {column!r} should hold text, but holds {_kind(cell)}")
    texts = []
    for item in cell:
        if isinstance(item, Mapping):
            item = item[Columns().find("documents", item)[0]]
        if not isinstance(item, str | None):
            raise InputError(f"column {column!r} should list texts, but has {_kind(item)}")
        texts.append(_whole_characters(item or ""))
    return texts


def _whole_characters(text: str) -> str:
    """JSON can hold half of an emoji, which could never be written out. It becomes "?"."""
    return text if text.isascii() else text.encode(errors="replace").decode()


@lru_cache(maxsize=1024)
def _fold(name: Any) -> str:
    return "".join(filter(str.isalnum, str(name).casefold()))


def _stem(name: Any) -> str:
    """The name without a plural or a number, so that document_1 and document_2 are both found."""
    return _fold(name).rstrip("0123456789").replace("summaries", "summary").removesuffix("s")


def _listed(header: Collection) -> str:
    return str([str(name)[:40] for name in header][:12])


def _kind(value: Any) -> str:
    return f"{type(value).__name__} {value!r:.40}"
