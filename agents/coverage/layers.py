"""The reader's layers. They work on all of a batch's tokens in one row, with no padding."""

from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from agents.coverage.ngrams import Counted, NGrams

GAP = 3  # blank rows between clusters: the widest reach of a convolution


class Groups:
    """Rows that belong together, such as a sentence's. Blank rows belong to no group."""

    def __init__(
        self, rows: np.ndarray, start: np.ndarray, total: int, device: torch.device
    ) -> None:
        sizes = np.diff(start, append=len(rows))
        of_row, share = np.full(total, len(start)), 1 / np.maximum(sizes, 1, dtype=np.float32)
        of_row[rows] = np.repeat(np.arange(len(start)), sizes)
        self.rows, self.start, self.of_row, self.share, self.row_share = (
            torch.as_tensor(array, device=device)
            for array in (rows, start, of_row, share[:, None], share.repeat(sizes))
        )

    def mean(self, values: Tensor) -> Tensor:
        """``(rows, width)`` to ``(groups, width)``."""
        return _adjoint(
            values,
            lambda rows: self.add_up(rows, self.row_share),
            lambda groups: F.pad(groups * self.share, (0, 0, 0, 1)).index_select(0, self.of_row),
        )

    def add_up(self, values: Tensor, weights: Tensor | None = None) -> Tensor:
        rows = values.detach().contiguous()
        return F.embedding_bag(self.rows, rows, self.start, mode="sum", per_sample_weights=weights)


class Spread:
    """Gives each row the sum of a vector for each of two groups that it is in, in one pass."""

    def __init__(self, first: Groups, second: Groups) -> None:
        self.groups = first, second
        # Blank rows are never read, so they may get any vector.
        pairs = torch.stack([first.of_row, second.of_row + len(first.start)], 1)
        self.pairs = pairs.clamp(max=len(first.start) + len(second.start) - 1)

    def __call__(self, of_first: Tensor, of_second: Tensor) -> Tensor:
        return _adjoint(
            torch.cat([of_first, of_second]),
            lambda table: F.embedding_bag(self.pairs, table.detach(), mode="sum"),
            lambda rows: torch.cat([groups.add_up(rows) for groups in self.groups]),
        )


def _adjoint(values: Tensor, linear_map: Any, transposed: Any) -> Tensor:
    return (
        _Adjoint.apply(values, linear_map, transposed)
        if values.requires_grad
        else linear_map(values)
    )


class _Adjoint(torch.autograd.Function):
    """A linear map whose gradient is a second one that we have. Autograd's own is much slower."""

    @staticmethod
    def forward(context: Any, values: Tensor, linear_map: Any, transposed: Any) -> Tensor:
        context.transposed = transposed
        return linear_map(values)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:  # type: ignore[override]
        return context.transposed(gradient), None, None


class Layout:
    """Where each token lies in the row, and the groups that it is in."""

    def __init__(self, counted: Counted, device: torch.device) -> None:
        text, clusters = counted.text, len(counted.cluster_length)
        self.row = np.arange(len(counted.word)) + GAP * counted.cluster
        self.rows = len(self.row) + GAP * clusters
        self.token = np.zeros(self.rows, np.int64)  # in each row; any, if it is blank
        self.token[self.row] = np.arange(len(self.row))

        def grouped(grams: NGrams) -> Groups:
            return Groups(self.row[grams.order], grams.start, self.rows, device)

        self.unigrams, self.bigrams = grouped(counted.unigrams), grouped(counted.bigrams)
        self.sentences = Groups(self.row, text.token_start[:-1], self.rows, device)
        self.word_and_sentence = Spread(self.unigrams, self.sentences)
        ends = counted.cluster_start[1:] + GAP * np.arange(clusters)
        self.blank = torch.as_tensor((ends[:, None] + np.arange(GAP)).ravel(), device=device)
        sentences = np.arange(len(text.words))
        self.clusters = Groups(sentences, text.sentence_start[:-1], len(sentences), device)
        counts = np.diff(text.sentence_start)
        present = np.arange(counts.max()) < counts[:, None]  # (clusters, most sentences)
        self.absent = torch.as_tensor(np.float32(-1e4) * ~present, device=device)[:, None, None]
        place = torch.arange(present.shape[1], device=device)
        self.distance = ((place - place[:, None]).clamp(-3, 3) + 3).flatten()
        self.slot = torch.as_tensor(np.flatnonzero(present), device=device)


class RowConvolution(nn.Module):
    """A convolution along ``(rows, width)``: one matrix for the row at each of ``shifts`` away.

    Written as matrix products, because a CPU trains ``Conv1d`` of this shape three times slower.
    """

    def __init__(self, inputs: int, outputs: int, shifts: tuple[int, ...]) -> None:
        super().__init__()
        self.shifts = shifts
        scale = (3 * inputs * len(shifts)) ** -0.5
        self.weight = nn.Parameter(scale * torch.randn(len(shifts), inputs, outputs))

    def forward(self, rows: Tensor, onto: Tensor) -> Tensor:
        """Add the convolution of ``rows`` to ``onto``, in place."""
        return _ShiftedProducts.apply(onto, rows, self.weight, self.shifts)


def _overlap(shift: int) -> tuple[slice, slice]:
    """The rows that have a row ``shift`` away, and those rows."""
    ahead, behind = max(shift, 0), max(-shift, 0)
    return slice(behind, -ahead or None), slice(ahead, -behind or None)


class _ShiftedProducts(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, onto: Tensor, rows: Tensor, weight: Tensor, shifts: Any) -> Tensor:
        context.overlaps = [_overlap(shift) for shift in shifts]
        for matrix, (here, there) in zip(weight, context.overlaps, strict=True):
            onto[here].addmm_(rows[there], matrix)
        context.save_for_backward(rows, weight)
        context.mark_dirty(onto)
        return onto

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:  # type: ignore[override]
        rows, weight = context.saved_tensors
        of_rows, of_weight = torch.zeros_like(rows), torch.empty_like(weight)
        for i, (here, there) in enumerate(context.overlaps):
            of_rows[there].addmm_(gradient[here], weight[i].T)
            torch.mm(rows[there].T, gradient[here], out=of_weight[i])
        return gradient, of_rows, of_weight, None


class SentenceAttention(nn.Module):
    """A transformer layer across each cluster's sentences, which favours near ones."""

    def __init__(self, width: int, heads: int = 4) -> None:
        super().__init__()
        if width % heads:
            raise ValueError(f"width must be a multiple of {heads}, not {width}")
        self.heads = heads
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.merge = nn.Linear(width, width)
        self.distance_bias = nn.Parameter(torch.zeros(heads, 7))
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        with torch.no_grad():  # one head starts out on the sentence before, and one on the next
            self.distance_bias[0, 2] = self.distance_bias[1, 4] = 4

    def forward(self, sentences: Tensor, layout: Layout) -> Tensor:
        clusters, slots = len(layout.absent), layout.absent.shape[-1]
        projected = self.project(sentences)
        padded = projected.new_zeros(clusters * slots, projected.shape[1])
        padded = padded.index_copy_(0, layout.slot, projected)
        query, key, value = padded.view(clusters, slots, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        bias = (
            self.distance_bias.index_select(1, layout.distance).view(-1, slots, slots)
            + layout.absent
        )
        heard = F.scaled_dot_product_attention(query, key, value, bias)
        heard = heard.transpose(1, 2).reshape(clusters * slots, -1).index_select(0, layout.slot)
        sentences = sentences + self.merge(heard)
        return sentences + self.feed(sentences)


class Layer(nn.Module):
    """Mixes each token with its neighbours, the same word elsewhere, and its sentence."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.neighbours = RowConvolution(width, width, (-dilation, 0, dilation))
        self.same_word = nn.Linear(width, width, bias=False)
        self.attention = SentenceAttention(width)
        self.sentence = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width))
        self.out = nn.Linear(width, width, bias=False)

    def forward(self, tokens: Tensor, sentences: Tensor, layout: Layout) -> tuple[Tensor, Tensor]:
        seen = self.norm(tokens).index_fill_(0, layout.blank, 0)
        sentences = self.attention(sentences + layout.sentences.mean(seen), layout)
        same_word = self.same_word(layout.unigrams.mean(seen))
        mixed = layout.word_and_sentence(same_word, self.sentence(sentences))
        mixed = self.neighbours(seen, onto=mixed).relu_()
        add = torch.addmm if torch.is_grad_enabled() else Tensor.addmm_
        return add(tokens, mixed, self.out.weight.T), sentences
