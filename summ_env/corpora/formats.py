"""Which files make up a corpus, and which reader each of them needs."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ..errors import InputError
from . import releases
from .csv_files import read_csv
from .json_files import read_json, read_jsonl
from .parquet_files import read_parquet
from .records import Columns, Row
from .streams import plain_name

READERS: dict[str, Callable[[Path, Columns], Iterator[Row]]] = {
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
    ".json": read_json,
    ".csv": read_csv,
    ".tsv": read_csv,
    ".parquet": read_parquet,
    ".src": releases.read_src,
    ".story": releases.read_story,
}
SPLITS = ("train", "validation", "test")
SPLIT_ALIASES = {"val": "validation", "valid": "validation", "dev": "validation"}
SHARD = re.compile(r"(.+?)-\d+-of-\d+.*")  # as in train-00000-of-00003.parquet


def format_of(path: Path) -> str | None:
    """The key of ``READERS`` that fits the file's name."""
    name = plain_name(path)
    ending = ".src" if ".src." in name else Path(name).suffix  # as in test.src.cleaned
    return ending if ending in READERS else None


def split_name(name: str) -> str:
    """The usual spelling of a split's name."""
    return SPLIT_ALIASES.get(name.lower(), name.lower())


def files_by_split(folder: Path) -> dict[str, list[Path]]:
    """The corpus files in a folder, under the split that their names begin with."""
    splits: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("[!.]*")):
        if format_of(path) and path.is_file():
            splits.setdefault(_split_of(path), []).append(path)
    return splits


def splits_at(path: Path) -> list[str]:
    """Which of the three usual splits a folder has, or a file is named for."""
    names = files_by_split(path) if path.is_dir() else [_split_of(path)]
    return [split for split in SPLITS if split in names]


def _split_of(path: Path) -> str:
    name = path.name.partition(".")[0]
    return split_name(shard[1] if (shard := SHARD.fullmatch(name)) else name)


def split_files(folder: Path, split: str | None) -> list[Path]:
    """The files of one split: by default the only one, or else "test"."""
    splits = files_by_split(folder)
    if not splits:
        raise InputError(
            f"{folder} is no corpus: it has no file ending in {', '.join(READERS)}. "
            "A folder of articles is for pobrl summarize FOLDER"
        )
    if split is None:
        split = next(iter(splits)) if len(splits) == 1 else "test"
    files = splits.get(split_name(split))
    if not files:
        found = ", ".join(list(splits)[:12])
        raise InputError(f"{folder} has no split {split!r}; it has {found}")
    if len(files) > 1 and not all(SHARD.fullmatch(path.name) for path in files):
        names = " and ".join(path.name for path in files)
        raise InputError(f"{folder} has {split!r} more than once, as {names}; name one file")
    return files


def sources(path: Path, split: str | None) -> list[Path]:
    """What to read for a split: files, or a DUC folder. Only a folder of splits has several."""
    if not path.is_dir():
        return [path]
    if stories := sorted(file for file in path.glob("[!.]*") if format_of(file) == ".story"):
        return stories
    if not splits_at(path) and releases.duc_topics(path):
        return [path]
    return split_files(path, split)


def files_of(source: Path) -> list[Path]:
    """Every file that reading ``source`` opens."""
    if source.is_dir():
        topics = releases.duc_topics(source).values()
        return [path for articles, references in topics for path in articles + references]
    target = releases.target_file(source) if format_of(source) == ".src" else None
    return [source, target] if target else [source]


def rows_of(source: Path, columns: Columns) -> Iterator[Row]:
    """The records of a file or a DUC folder."""
    if source.is_dir():
        return releases.read_duc(source)
    if ending := format_of(source):
        return READERS[ending](source, columns)
    raise InputError(
        f"{source}: not a kind of corpus that can be read; those end in {', '.join(READERS)}, "
        "perhaps followed by .gz, .bz2 or .xz"
    )
