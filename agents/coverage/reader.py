"""The encoder of the coverage model: the chance that the reference has each n-gram."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from agents.coverage.briefer import Briefer
from agents.coverage.close_reader import CloseReader
from agents.coverage.labels import BANDS, OUTPUTS, label
from agents.coverage.ngrams import Counted
from agents.coverage.skimmer import SHORTLIST_TOKENS, Skim, Skimmer, is_long, shortlist
from agents.encoder import Encoder
from summ_env.encoding import EncodedCorpus, Sentences, members, offsets
from summ_env.limits import check_count

_UNREAD_LOGIT = -3.0  # where the skimmer starts from, for an n-gram outside the shortlist
_TOKENS_AT_ONCE = 9000  # more would fall out of a CPU's cache
_WORD_DROPOUT = 0.15
_OPENING_WEIGHT = 0.4


class Reading(NamedTuple):
    """One cluster, read."""

    chance: Tensor  # (n-grams, OUTPUTS) that a use of the n-gram matches the reference
    grams: np.ndarray  # (2, tokens): each token's unigram and bigram, as rows of ``chance``
    length: Tensor  # (1,) tokens expected in the reference


class Readings(NamedTuple):
    """Several, end to end. Each cluster still numbers its n-grams from 0."""

    chance: Tensor
    grams: np.ndarray
    length: Tensor
    gram_start: np.ndarray  # (clusters + 1,)
    token_start: np.ndarray  # (clusters + 1,)


class CoverageReader(Encoder):
    """Reads a short cluster closely. Of a long one it reads a shortlist and skims the rest."""

    def __init__(
        self,
        embedding: int = 64,
        width: int = 64,
        layers: int = 4,
        phrases: int = 65_536,
        briefer: int = 0,
    ) -> None:
        super().__init__()
        self.settings = {
            "embedding": embedding,
            "width": width,
            "layers": layers,
            "phrases": phrases,
        }
        check_count("layers", layers)
        self.close = CloseReader(**self.settings)
        self.skimmer = Skimmer()
        self.renew_briefer(briefer)

    def renew_briefer(self, width: int) -> None:
        """Replace any briefer by an untrained one of this width, or with 0 by none."""
        self.briefer = Briefer(self.settings["embedding"], width) if width else nn.Identity()
        self.settings.pop("briefer", None)
        self.settings |= {"briefer": width} if width else {}
        self.forget()

    def forward(self, text: Sentences) -> list[Any]:
        clusters = np.arange(len(text.sentence_start) - 1)
        if self.close.length.weight.is_cuda:
            return self._read(text)
        tokens = np.minimum(np.diff(text.token_start[text.sentence_start]), SHORTLIST_TOKENS)
        groups = np.split(clusters, np.flatnonzero(np.diff(tokens.cumsum() // _TOKENS_AT_ONCE)) + 1)
        return [reading for group in groups for reading in self._read(text.take(group))]

    def _read(self, text: Sentences) -> list[Reading]:
        like = self.close.length.weight
        nothing = Reading(like.new_zeros(1, OUTPUTS), np.zeros((2, 0), np.int32), like.new_ones(1))
        if not len(text.tokens):
            return [nothing] * (len(text.sentence_start) - 1)
        counted = Counted(text)
        logits, log_length = self._predict(counted)
        unigrams, bigrams = counted.unigrams, counted.bigrams
        chance = logits.sigmoid() * logits.new_tensor(counted.is_whole)[:, None]

        # Put each cluster's unigrams and bigrams together, and number them within it.
        cluster = counted.cluster[counted.first_use]
        order = np.argsort(cluster, kind="stable")
        sizes = np.bincount(cluster, minlength=len(log_length))
        local = np.empty(len(order), np.int32)
        local[order] = np.arange(len(order)) - offsets(sizes)[cluster[order]]
        grams = local[np.stack([unigrams.of_token, bigrams.of_token + len(unigrams.count)])]
        parts = zip(
            chance[order].split(sizes.tolist()),
            (grams[:, start:end] for start, end in pairwise(counted.cluster_start)),
            log_length.exp().split(1),
            strict=True,
        )
        return [Reading(*part) if len(part[0]) else nothing for part in parts]

    def collate(self, encodings: Sequence[Reading]) -> Readings:
        chance, grams, length = zip(*encodings, strict=True)
        return Readings(
            torch.cat(chance),
            np.concatenate(grams, axis=1),
            torch.cat(length),
            offsets([len(part) for part in chance]),
            offsets([part.shape[1] for part in grams]),
        )

    def loss(self, batch: EncodedCorpus) -> Tensor:
        """Cross-entropy with each distinct n-gram counted once, and the error in log length."""
        counted = Counted(batch.source)
        learning = self.close.embedding.weight.requires_grad
        logits, log_length = self._predict(counted, _WORD_DROPOUT if learning else 0.0)
        matched, possible, length = map(logits.new_tensor, label(counted, batch.references))
        weight = possible[..., None] * logits.new_tensor([1, _OPENING_WEIGHT])
        logits = logits.view(-1, BANDS, 2)
        missed = F.binary_cross_entropy_with_logits(logits, matched, weight, reduction="sum")
        return missed / (100 * len(batch)) + 0.3 * F.mse_loss(log_length, length.log())

    def _predict(self, counted: Counted, dropout: float = 0.0) -> tuple[Tensor, Tensor]:
        """Logits for the unigrams and then the bigrams, and each reference's log length."""
        long = is_long(counted)
        if not long.any():
            return self.close(counted, dropout)
        text, chosen = counted.text, shortlist(counted)
        short = Counted(text.select(chosen, np.searchsorted(chosen, text.sentence_start)))
        close, log_length = self.close(short, dropout)

        token = members(text.token_start, chosen)[0]  # each shortlisted token in the whole text
        rows = np.concatenate(
            [
                counted.unigrams.of_token[token[short.unigrams.first]],
                counted.bigrams.of_token[token[short.bigrams.first]] + len(counted.unigrams.count),
            ]
        )
        first = counted.first_use
        reads = np.zeros(len(first), np.int64)
        reads[rows] = np.concatenate([short.unigrams.count, short.bigrams.count])
        logits = close.new_full((len(first), OUTPUTS), _UNREAD_LOGIT)
        logits[rows] = close
        skimmed = torch.as_tensor(long[counted.cluster[first], None], device=logits.device)
        skim = Skim(counted, reads, logits.device)
        revised = self.skimmer(skim, logits)
        if "briefer" in self.settings:
            revised = self.briefer(skim, revised, self.close.embedding.weight)
        return revised.where(skimmed, logits), log_length
