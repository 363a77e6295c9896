"""Corpora in CSV, as spreadsheets and data frames save them."""

import ast
import csv
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..limits import MAX_CHARACTERS
from .records import Columns, Row
from .streams import lines

DELIMITERS = ",;\t|"
HEADER_WITHIN = 30  # lines from the top
QUOTED = r"""(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')"""
ITEM = rf"(?:{QUOTED}|np\.str_\({QUOTED}\)|None|null|nan)"
PRINTED_LIST = re.compile(rf"\s*+\[(?:\s*+{ITEM}\s*+,?)*+\s*+\]\s*+")
PRINTED_RECORDS = re.compile(rf"\s*+\[\s*+{{\s*+{QUOTED}\s*+:")


class Header(NamedTuple):
    """The names of the columns, what separates them, and the number of their line."""

    names: list[str]
    delimiter: str
    line: int


def read_csv(path: Path, columns: Columns) -> Iterator[Row]:
    """One record a row. Titles above the header, empty rows and repeated headers do no harm."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CHARACTERS))
    if not (header := _find_header(path, columns)):
        return
    try:
        needed = 1 + min(map(header.names.index, columns.find("documents", header.names)))
        named = list(filter(str.strip, header.names))
        if len(set(named)) < len(named):
            raise InputError("two columns have the same name")
    except InputError as error:
        raise InputError(f"{path}, line {header.line}: {error}") from None
    reader = _reader(islice(lines(path, newline=""), header.line, None), header.delimiter)
    while True:
        first = reader.line_num + 1
        place = f"{path}, line {header.line + first}"
        try:
            cells = next(reader, None)
        except csv.Error as error:
            problem = f"a quotation mark is out of place, or a cell is too long ({error})"
            if reader.line_num > first:  # it has swallowed rows, and nobody can tell how many
                raise InputError(f"{place}: {problem}") from None
            yield Row(place, InputError(problem))
            continue
        if cells is None:
            return
        if _filled(cells) not in ([], header.names):
            yield Row(place, _record(header, cells, needed))


def _reader(source: Iterable[str], delimiter: str) -> Any:
    return csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)


def _filled(cells: list[str]) -> list[str]:
    """The cells up to the last that has something in it."""
    return cells[: max((i + 1 for i, cell in enumerate(cells) if cell.strip()), default=0)]


def _find_header(path: Path, columns: Columns) -> Header | None:
    """The first line that names a column of documents or, to show in the error, has columns."""

    def merit(header: Header) -> tuple[bool, int]:
        return bool(columns.candidates("documents", header.names)), len(header.names)

    top = []
    for number, line in enumerate(islice(lines(path, newline=""), HEADER_WITHIN), 1):
        readings = []
        for delimiter in DELIMITERS:
            with suppress(csv.Error):
                readings.append(
                    Header(_filled(next(_reader([line], delimiter))), delimiter, number)
                )
        if readings and line.strip(DELIMITERS + ' "\r\n'):
            top.append(max(readings, key=merit))
    for header, below in zip(top, [*top[1:], *top[-1:]], strict=True):
        if merit(header)[0] and merit(header) >= merit(below):  # else a title such as "Articles"
            return header
    return max(top, key=lambda header: len(header.names) > 1, default=None)


def _record(header: Header, cells: list[str], needed: int) -> dict[str, Any] | InputError:
    count = f"the row has {len(cells)} cells and the header {len(header.names)}"
    if len(_filled(cells)) > len(header.names):
        return InputError(f"{count}; text that has {header.delimiter!r} in it must be quoted")
    if len(cells) < needed:
        return InputError(count)
    padded = cells + [""] * len(header.names)
    return {name: _cell(cell) for name, cell in zip(header.names, padded, strict=False)}


def _cell(text: str) -> Any:
    """A cell's text, or the list that JSON, Python or NumPy printed into it."""
    if (records := PRINTED_RECORDS.match(text)) or PRINTED_LIST.fullmatch(text):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            if records:  # NumPy puts only a line break between them
                return ast.literal_eval(text.strip().replace("}\n {", "}, {"))
            return [ast.literal_eval(item) for item in re.findall(QUOTED, text)]
    return text.replace("\r\n", "\n")
