"""Encoded corpora on disk: keyed by content, memory-mapped, and shared between processes."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np
import nupunkt
from filelock import FileLock
from platformdirs import user_cache_path
from tqdm import tqdm

from summ_env.atomic import replacing
from summ_env.cluster import Cluster
from summ_env.corpora import corpus_files, read_corpus
from summ_env.encoding import EncodedCorpus, Sentences, encode, offsets
from summ_env.vocabulary import vocabulary_hash

_VERSION = 2  # raise it when reading, splitting or tokenizing changes
_MANIFEST = "checksums.json"


def cache_folder() -> Path:
    """``$POBRL_CACHE``, or the user's cache folder. All that is in it can be deleted."""
    return Path(os.environ.get("POBRL_CACHE") or user_cache_path("pobrl"))


def load_encoded(data: Any, split: str | None = None) -> EncodedCorpus:
    """Encode a corpus given by name, by path or in memory. One on disk is encoded only once."""
    if isinstance(data, EncodedCorpus):
        return data
    if not isinstance(data, str | os.PathLike):
        return encode(read_corpus(data, split))
    folder = cache_folder() / "corpora" / _key(corpus_files(data, split), split)
    with suppress(OSError, ValueError, EOFError, KeyError):
        return _open(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        with suppress(OSError, ValueError, EOFError, KeyError):
            return _open(folder)  # another process built it while this one waited
        clusters = read_corpus(data, split)
        bar = tqdm(clusters, f"Tokenizing {data}", unit=" clusters", delay=2, disable=None)
        _save(encode(bar), folder)
        return _open(folder)


def _key(files: list[Path], split: str | None) -> str:
    digest = hashlib.sha256(
        f"{_VERSION} {nupunkt.__version__} {vocabulary_hash()} {split}".encode()
    )
    for path in files:
        with path.open("rb") as file:
            digest.update(os.fsencode(path.name) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]


class _StoredClusters(Sequence[Cluster]):
    """Clusters kept as JSON in one array of bytes, and parsed on demand."""

    def __init__(self, text: np.ndarray, start: np.ndarray) -> None:
        self.text, self.start = text, start

    def __len__(self) -> int:
        return len(self.start) - 1

    def __getitem__(self, index: Any) -> Any:
        record = self.text[self.start[index] : self.start[index + 1]].tobytes()
        name, documents, summaries = json.loads(record)
        return Cluster(name, tuple(documents), tuple(summaries))


def _checksum(array: np.ndarray) -> list[int]:
    raw = array.reshape(-1).view(np.uint8)
    whole = len(raw) - len(raw) % 8
    return [*array.shape, int(raw[:whole].view(np.uint64).sum()), int(raw[whole:].sum())]


def _save(corpus: EncodedCorpus, folder: Path) -> None:
    records = [json.dumps(astuple(cluster)).encode() for cluster in corpus.originals]
    arrays = {
        **{f"source.{name}": array for name, array in corpus.source._asdict().items()},
        **{f"references.{name}": array for name, array in corpus.references._asdict().items()},
        "spans": corpus.spans,
        "twin": corpus.twin,
        "text": np.frombuffer(b"".join(records), np.uint8),
        "text_start": offsets([len(record) for record in records]),
    }
    for name, array in arrays.items():
        with replacing(folder / f"{name}.npy") as scratch:
            np.save(scratch, np.ascontiguousarray(array))
    with replacing(folder / _MANIFEST) as scratch:
        scratch.write_text(json.dumps({name: _checksum(array) for name, array in arrays.items()}))


def _open(folder: Path) -> EncodedCorpus:
    checksums = json.loads((folder / _MANIFEST).read_bytes())

    def mapped(name: str) -> np.ndarray:
        array = np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
        if _checksum(array) != checksums[name]:
            raise ValueError(f"{name} is damaged")
        return array

    originals = _StoredClusters(mapped("text"), mapped("text_start"))
    return EncodedCorpus(
        Sentences(*(mapped(f"source.{name}") for name in Sentences._fields)),
        Sentences(*(mapped(f"references.{name}") for name in Sentences._fields)),
        mapped("spans"),
        mapped("twin"),
        originals,
        np.arange(len(originals)),
    )
