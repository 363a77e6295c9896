"""Corpora: clusters from a name, from files or from memory."""

from .catalogue import RELEASES, corpus_names, corpus_splits, data_folder
from .formats import SPLITS, splits_at
from .reading import Data, corpus_files, has_own_split, read_corpus, read_entries
from .records import BadRecord, named_documents, split_documents
from .storing import add_corpus

__all__ = [
    "RELEASES",
    "SPLITS",
    "BadRecord",
    "Data",
    "add_corpus",
    "corpus_files",
    "corpus_names",
    "corpus_splits",
    "data_folder",
    "has_own_split",
    "named_documents",
    "read_corpus",
    "read_entries",
    "split_documents",
    "splits_at",
]
