"""Reading a corpus, wherever it is and whatever its format."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ..cluster import Cluster
from ..errors import InputError
from .catalogue import RELEASES, corpus_folder, corpus_names
from .download import download
from .formats import SPLITS, files_by_split, files_of, rows_of, sources, split_name
from .records import BadRecord, Columns, Row, to_entry

Data = str | os.PathLike | Iterable[Cluster | Mapping]

logger = logging.getLogger(__name__)


def read_corpus(
    data: Data,
    split: str | None = None,
    documents_column: str | Sequence[str] | None = None,
    summaries_column: str | Sequence[str] | None = None,
    id_column: str | None = None,
) -> Iterator[Cluster]:
    """Yield the clusters of a corpus, one at a time. A bad record raises an InputError.

    :param data: A corpus's name, a file, a folder, or any iterable of clusters or mappings.
    :param split: Which split of a named corpus or a folder of splits: by default the only one, or
        else "test". A file, or a list of clusters, is read whole.
    :param documents_column: The column or columns of documents, if not under a usual name.
        Likewise ``summaries_column`` and ``id_column``.
    """
    for entry in read_entries(data, split, documents_column, summaries_column, id_column):
        if isinstance(entry, BadRecord):
            raise InputError(entry.error)
        yield entry


def read_entries(
    data: Data,
    split: str | None = None,
    documents_column: str | Sequence[str] | None = None,
    summaries_column: str | Sequence[str] | None = None,
    id_column: str | None = None,
) -> Iterator[Cluster | BadRecord]:
    """As ``read_corpus``, but a record that cannot be read is yielded as a ``BadRecord``."""
    columns = Columns(documents_column, summaries_column, id_column)
    if isinstance(data, str | os.PathLike):
        rows = (row for source in _locate(data, split) for row in rows_of(source, columns))
    else:
        records = _choose_split(data, split or "test") if isinstance(data, Mapping) else data
        rows = (Row(f"record {number}", record) for number, record in enumerate(records, 1))
    number = 0
    for number, row in enumerate(rows, 1):
        yield to_entry(row, str(number), columns)
    if not number:
        name = data if isinstance(data, str | os.PathLike) else "the corpus"
        hint = "; an iterator is empty once read, so give a list" * isinstance(data, Iterator)
        raise InputError(f"{name} has no records{hint}")


def corpus_files(data: str | os.PathLike, split: str | None = None) -> list[Path]:
    """The files that ``read_corpus`` would read, downloaded first if need be."""
    return [path for source in _locate(data, split) for path in files_of(source)]


def all_corpus_files(data: str | os.PathLike, split: str | None) -> list[Path]:
    """``corpus_files``, and those of the usual splits beside them."""
    files = corpus_files(data, split)
    beside = {} if Path(data).is_file() else files_by_split(files[0].parent)
    return files + [path for name in SPLITS for path in beside.get(name, ())]


def _choose_split(splits: Mapping, split: str) -> Iterable:
    """A Hugging Face DatasetDict maps the name of each split to its records."""
    if split not in splits:
        raise InputError(f"expected records, or a mapping with the split {split!r}: {list(splits)}")
    return splits[split]


def _locate(data: str | os.PathLike, split: str | None) -> list[Path]:
    path = Path(data).expanduser()
    if isinstance(data, str) and data in corpus_names():
        folder = corpus_folder(data)
        if path.exists() and path.resolve() != folder.resolve():
            logger.warning(f"reading the corpus named {data}; for the path, write ./{data}")
        if data in RELEASES:
            split = split_name(split or "test")
            download(data, split)
        return sources(folder, split)
    if not isinstance(data, str) and not path.exists():
        raise InputError(f"no such file or folder: '{data}'")
    if data == "" or not path.exists():
        names = ", ".join(corpus_names())
        raise InputError(f"no file, folder or corpus named '{data}'; the corpora are {names}")
    return sources(path, split)


def has_own_split(data: Data, split: str) -> bool:
    """Whether ``split`` has files of its own. One file, or clusters in memory, are every split."""
    if not isinstance(data, str | os.PathLike):
        return False
    try:
        return corpus_files(data, split) != corpus_files(data, "train")
    except InputError:
        return False
