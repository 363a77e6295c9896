"""A trained pipeline on disk: ``longdoc.json`` beside the folders of its trained parts."""

import hashlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pobrl.longdoc.settings import ABSTRACTOR, EXTRACT_WORDS, TRAINABLE
from pobrl.manifest import read_manifest, write_manifest
from summ_env.cluster import Cluster
from summ_env.errors import InputError
from summ_env.paragraphs import on_one_line

MANIFEST, EXTRACTOR_FOLDER, ABSTRACTOR_FOLDER = "longdoc.json", "extractor", "abstractor"
_FORMAT, _VERSION = "PoBRL long-document model", 1


@dataclass(frozen=True)
class Manifest:
    """What a model folder holds. The defaults describe the pipeline that needs no training."""

    extractor: str = "pobrl"
    abstractor: str = ABSTRACTOR
    fine_tuned: bool = False  # the abstractor
    words: int = EXTRACT_WORDS
    seen: list[str] = field(default_factory=list)  # the documents it learned from, by fingerprint
    training: dict[str, Any] = field(default_factory=dict)  # the recipe, and what it measured

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        content = read_manifest(folder / MANIFEST, _FORMAT, _VERSION)
        for name, default in asdict(cls()).items():
            if not isinstance(content.get(name), type(default)):
                raise InputError(f"{folder / MANIFEST}: {name} is missing or damaged")
        return cls(**{name: content[name] for name in asdict(cls())})

    def write(self, folder: Path) -> None:
        write_manifest(folder / MANIFEST, _FORMAT, _VERSION, asdict(self))

    def extractor_in(self, folder: Path | None) -> str | Path:
        trained = self.extractor in TRAINABLE
        return folder / EXTRACTOR_FOLDER if folder and trained else self.extractor

    def abstractor_in(self, folder: Path | None) -> str | Path:
        return folder / ABSTRACTOR_FOLDER if folder and self.fine_tuned else self.abstractor


def fingerprint(cluster: Cluster) -> str:
    """The same for the same documents, whatever their id or line breaks."""
    text = on_one_line(" ".join(cluster.documents))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
