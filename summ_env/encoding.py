"""Clusters as flat arrays of token codes: what the environments and agents work on."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from summ_env.cluster import Cluster
from summ_env.paragraphs import on_one_line
from summ_env.sentences import split_curled
from summ_env.tokens import BRACKETED, FLAG_BITS, OPENS, QUOTED, Lexicon
from summ_env.vocabulary import VOCABULARY_SIZE

_CHUNK = 512  # clusters encoded at a time
_LEXICON_LIMIT = 400_000  # words remembered between chunks
_thread = threading.local()


def offsets(counts: ArrayLike) -> np.ndarray:
    """Where each of a row of runs starts, and then where the last one ends."""
    counts = np.asarray(counts)
    starts = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=starts[1:])
    return starts


def members(starts: np.ndarray, runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The indices of all that is in the chosen runs, and the offsets of those runs among them."""
    counts = starts[runs + 1] - starts[runs]
    taken = offsets(counts)
    return np.arange(taken[-1]) + np.repeat(starts[runs] - taken[:-1], counts), taken


def owners(starts: np.ndarray) -> np.ndarray:
    """For runs that begin at ``starts``, the run that each member is in."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def changes(*columns: np.ndarray) -> np.ndarray:
    """True for the first row, and for each that differs from the one before in any column."""
    changed = np.zeros(len(columns[0]), bool)
    changed[:1] = True
    for column in columns:
        changed[1:] |= column[1:] != column[:-1]
    return changed


class Sentences(NamedTuple):
    """The sentences of any number of clusters, end to end."""

    tokens: np.ndarray  # (tokens,) int32 codes
    token_start: np.ndarray  # (sentences + 1,) int64
    words: np.ndarray  # (sentences,) int32, counted at white space
    document: np.ndarray  # (sentences,) int32, from 0 in each cluster
    sentence_start: np.ndarray  # (clusters + 1,) int64

    def select(self, sentences: np.ndarray, sentence_start: np.ndarray) -> "Sentences":
        """The given sentences, grouped into clusters at ``sentence_start``."""
        tokens, token_start = members(self.token_start, sentences)
        return Sentences(
            self.tokens[tokens],
            token_start,
            self.words[sentences],
            self.document[sentences],
            sentence_start,
        )

    def take(self, clusters: np.ndarray) -> "Sentences":
        """The sentences of the given clusters."""
        return self.select(*members(self.sentence_start, clusters))

    def only(self, cluster: int) -> "Sentences":
        """One cluster's sentences, which share their arrays with these where they can."""
        first, last = self.sentence_start[cluster : cluster + 2].tolist()
        starts = self.token_start[first : last + 1]
        return Sentences(
            self.tokens[starts[0] : starts[-1]],
            starts - starts[0],
            self.words[first:last],
            self.document[first:last],
            np.array([0, last - first]),
        )

    def document_start(self) -> np.ndarray:
        """The first sentence of each document of each cluster, and then the number of sentences."""
        opens = np.append(changes(self.document), True)
        opens[self.sentence_start] = True
        return np.flatnonzero(opens)

    def depths(self) -> np.ndarray:
        """How many sentences of its document come before each."""
        starts = self.document_start()
        return np.arange(len(self.words)) - starts[owners(starts)]

    @staticmethod
    def join(parts: Sequence["Sentences"]) -> "Sentences":
        """All the clusters of ``parts``, in order."""
        return Sentences(
            np.concatenate([part.tokens for part in parts]),
            offsets(np.concatenate([np.diff(part.token_start) for part in parts])),
            np.concatenate([part.words for part in parts]),
            np.concatenate([part.document for part in parts]),
            offsets(np.concatenate([np.diff(part.sentence_start) for part in parts])),
        )


@dataclass(frozen=True, eq=False)
class EncodedCorpus:
    """Clusters split into sentences and tokens. A sentence with no word in it is left out."""

    source: Sentences
    references: Sentences  # here ``document`` is the number of the reference
    spans: np.ndarray  # (sentences, 2) int32: start and end in the sentence's document
    twin: np.ndarray  # (sentences,) int32: the cluster's first sentence with the same words
    originals: Sequence[Cluster]
    original: np.ndarray  # (clusters,) each cluster's place in ``originals``

    def __len__(self) -> int:
        return len(self.original)

    def __deepcopy__(self, memo: object) -> "EncodedCorpus":
        return self  # it never changes, so copies of an environment share it

    def cluster(self, index: int) -> Cluster:
        """The text that a cluster was encoded from."""
        return self.originals[int(self.original[index])]

    def texts(self, index: int) -> list[str]:
        """A cluster's sentences, each on one line with single spaces."""
        documents = self.cluster(index).documents
        rows = slice(*self.source.sentence_start[index : index + 2])
        places = zip(self.source.document[rows].tolist(), self.spans[rows].tolist(), strict=True)
        return [on_one_line(documents[d][start:end]) for d, (start, end) in places]

    def scorable(self) -> np.ndarray:
        """The indices of the clusters that have both a sentence and a reference."""
        sides = self.source, self.references
        return np.flatnonzero(np.all([np.diff(side.sentence_start) for side in sides], axis=0))

    def only(self, index: int) -> "EncodedCorpus":
        """``take([index])``, but faster."""
        rows = slice(*self.source.sentence_start[index : index + 2])
        sides = self.source.only(index), self.references.only(index)
        original = self.original[index : index + 1]
        return EncodedCorpus(*sides, self.spans[rows], self.twin[rows], self.originals, original)

    def take(self, indices: ArrayLike) -> "EncodedCorpus":
        """The given clusters, in the given order."""
        clusters = np.asarray(indices, np.int64)
        sentences, sentence_start = members(self.source.sentence_start, clusters)
        return EncodedCorpus(
            self.source.select(sentences, sentence_start),
            self.references.take(clusters),
            self.spans[sentences],
            self.twin[sentences],
            self.originals,
            self.original[clusters],
        )


def encode(clusters: Iterable[Cluster]) -> EncodedCorpus:
    """Split and tokenize ``clusters``. In a cluster, equal word ids mean equal ROUGE tokens."""
    stream = iter(clusters)
    parts = [_encode_chunk(list(islice(stream, _CHUNK)))]
    while chunk := list(islice(stream, _CHUNK)):
        parts.append(_encode_chunk(chunk))
    if len(parts) == 1:
        return parts[0]
    originals = [cluster for part in parts for cluster in part.originals]
    return EncodedCorpus(
        Sentences.join([part.source for part in parts]),
        Sentences.join([part.references for part in parts]),
        np.concatenate([part.spans for part in parts]),
        np.concatenate([part.twin for part in parts]),
        originals,
        np.arange(len(originals)),
    )


def _encode_chunk(clusters: list[Cluster]) -> EncodedCorpus:
    if not hasattr(_thread, "lexicon") or len(_thread.lexicon) > _LEXICON_LIMIT:
        _thread.lexicon = Lexicon()
    lookup = _thread.lexicon.__getitem__
    codes: list[bytes] = []
    rows: list[int] = []
    # Group 2i is the source of cluster i, and group 2i + 1 its references.
    groups = (texts for cluster in clusters for texts in (cluster.documents, cluster.summaries))
    for group, texts in enumerate(groups):
        for document, text in enumerate(texts):
            for start, end, sentence in split_curled(text):
                words = sentence.split()
                codes.append(packed := b"".join(map(lookup, words)))
                rows += (group, document, len(packed) // 4, len(words), start, end)
    table = np.array(rows, np.int32).reshape(-1, 6)
    marked = np.frombuffer(b"".join(codes), np.int32)
    tokens, token_start = _fold_marks(marked, table, len(_thread.lexicon.ids))
    everything = Sentences(tokens, token_start, table[:, 3], table[:, 1], offsets([len(table)]))

    def side(parity: int) -> tuple[np.ndarray, Sentences]:
        kept = np.flatnonzero((table[:, 0] % 2 == parity) & (np.diff(token_start) > 0))
        counts = np.bincount(table[kept, 0] // 2, minlength=len(clusters))
        return kept, everything.select(kept, offsets(counts))

    kept, source = side(0)
    spans = table[kept, 4:]
    return EncodedCorpus(
        source, side(1)[1], spans, _twins(source), clusters, np.arange(len(clusters))
    )


@njit(cache=True)
def _fold_marks(codes: np.ndarray, table: np.ndarray, ids: int) -> tuple[np.ndarray, np.ndarray]:
    """Turn punctuation into flags on the words, and number each cluster's unknown words."""
    tokens = np.empty(len(codes), np.int32)
    token_start = np.zeros(len(table) + 1, np.int64)
    seen_in = np.zeros(ids, np.int32)  # the last cluster to have each word, from 1
    renumbered = np.empty(ids, np.int32)
    read = written = inside = next_unknown = 0
    for s in range(len(table)):
        cluster = table[s, 0] // 2 + 1
        if s == 0 or table[s, 0] // 2 != table[s - 1, 0] // 2:
            next_unknown = VOCABULARY_SIZE
        same_text = s > 0 and table[s, 0] == table[s - 1, 0] and table[s, 1] == table[s - 1, 1]
        inside &= QUOTED if same_text else 0  # a quote may run on; a bracket left open may not
        for _ in range(table[s, 2]):
            word, flags = codes[read] >> FLAG_BITS, codes[read] & ((1 << FLAG_BITS) - 1)
            read += 1
            if word >= VOCABULARY_SIZE:
                if seen_in[word] != cluster:
                    seen_in[word], renumbered[word] = cluster, next_unknown
                    next_unknown += 1
                word = renumbered[word]
            if word:
                tokens[written] = word << FLAG_BITS | flags | inside
                written += 1
            elif flags & OPENS:
                inside |= flags & ~OPENS
            elif flags & (QUOTED | BRACKETED):
                inside &= ~flags
            elif written > token_start[s]:
                tokens[written - 1] |= flags
        token_start[s + 1] = written
    return tokens[:written], token_start


def _twins(source: Sentences) -> np.ndarray:
    words = (source.tokens >> FLAG_BITS).tobytes()
    starts = (source.token_start * source.tokens.itemsize).tolist()
    twins: list[int] = []
    for first, last in pairwise(source.sentence_start.tolist()):
        seen: dict[bytes, int] = {}
        bounds = pairwise(starts[first : last + 1])
        twins += [seen.setdefault(words[start:end], i) for i, (start, end) in enumerate(bounds)]
    return np.array(twins, np.int32)
