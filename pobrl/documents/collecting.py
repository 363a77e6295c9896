"""Gathering one cluster from files, folders and standard input."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from summ_env.corpora import named_documents
from summ_env.errors import InputError
from summ_env.limits import check_length

from .errors import SavedSummaryError, UnreadableError
from .formats import READERS, read_document, read_stream
from .saved import saved_summaries


@dataclass
class Documents:
    """Texts with their names, the files that they came from, and why any others were left out."""

    texts: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    unread: list[Path] = field(default_factory=list)  # of a kind that is read, but left out


def read_documents(paths: Iterable[str | os.PathLike]) -> Documents:
    """Read files, all that is in folders, and standard input for "-". One must have text."""
    paths = list(paths)
    found, characters, read = Documents(), 0, []
    for path in (file for given in paths for file in _files(given)):
        name = "standard input" if path is None else str(path)
        try:
            text = read_stream(sys.stdin.buffer, name) if path is None else _read(path)
        except UnreadableError as error:
            found.skipped.append(str(error))
            if path and path.suffix.lower() in READERS and not isinstance(error, SavedSummaryError):
                found.unread.append(path)
            continue
        characters += len(text)
        check_length(characters, f"with {name}, the input")
        read.append((path, name.encode(errors="replace").decode(), text))  # any bytes make a name
    summaries = saved_summaries([text for _, _, text in read])
    for path, name, text in read:
        if text in summaries:
            found.skipped.append(f"{name} has only other files' sentences, like a saved summary")
            continue
        for part_name, part in named_documents(name, text):
            found.names.append(part_name)
            found.texts.append(part)
        found.paths += [path] if path else []
    if not found.texts:
        more = f" (and {len(found.skipped) - 3} more)" if found.skipped[3:] else ""
        reasons = "; ".join(found.skipped[:3]) or f"no text in {', '.join(map(str, paths))}"
        raise InputError(reasons + more)
    return found


def _read(path: Path) -> str:
    if path.is_dir():
        raise UnreadableError(f"{path} is a link to a folder, or holds a saved page's parts")
    try:
        return read_document(path)
    except OSError as error:
        raise UnreadableError(f"{path} cannot be opened ({error.strerror})") from error


def _files(given: str | os.PathLike) -> Iterator[Path | None]:
    if given == "-":
        yield None
    elif given == "" or not Path(given).exists():
        raise InputError(f"no such file or folder: '{given}'")
    else:
        yield from _walk(Path(given)) if Path(given).is_dir() else [Path(given)]


def _walk(folder: Path) -> Iterator[Path]:
    """Everything visible below ``folder``, in the order in which a person would number it."""
    for path in sorted(folder.iterdir(), key=_natural_order):
        if path.name.startswith((".", "~$")):  # Word keeps a ~$ file beside an open document
            continue
        if path.is_dir() and not path.is_symlink() and not _holds_page_parts(path):
            yield from _walk(path)
        else:
            yield path


def _holds_page_parts(folder: Path) -> bool:
    """Browsers save page.html with its adverts and frames in page_files."""
    page = folder.name.removesuffix("_files")
    endings = (".html", ".htm") if page != folder.name else ()
    return any(folder.with_name(page + ending).exists() for ending in endings)


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold()), path.name
