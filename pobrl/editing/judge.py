"""A small network that tells whether a sentence can be lifted out of its document."""

from enum import IntEnum
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from agents.coverage.layers import RowConvolution
from pobrl.editing.cues import CUES, history, token_cues
from summ_env.encoding import Sentences, changes
from summ_env.tokens import FLAG_BITS
from summ_env.vocabulary import VOCABULARY_SIZE

WEIGHTS = Path(__file__).with_name("judge.safetensors")
WIDTH, LAYERS = 48, 2
_TOKENS_AT_ONCE = 3000  # more would fall out of a CPU's cache
_COMMON, _ENGLISH = 1000, 0.4  # in English, over this share of tokens are of the commonest words


class Role(IntEnum):
    """What a sentence is to a reader who has only been told the main event."""

    OPENS = 0  # it could be the one that tells it
    STANDS = 1
    LEANS = 2  # on the sentence before
    SETS_UP = 3  # the one after
    VOICE = 4  # an *I*, a question or chat, with nothing to say whose
    JUNK = 5


class Judgement(NamedTuple):
    """Probabilities."""

    roles: np.ndarray  # (sentences, len(Role))
    unexplained: np.ndarray  # (tokens,) that the word needs an introduction, as a surname does


class Judge(nn.Module):
    """Convolutions over each sentence's tokens, pooled, and then read beside its neighbours."""

    def __init__(self, words: nn.Module, dropout: float = 0.0) -> None:
        super().__init__()
        self.words, self.dropout = words, dropout
        self.cues = nn.Linear(CUES, WIDTH)
        self.layers = nn.ModuleList(RowConvolution(WIDTH, WIDTH, (-1, 0, 1)) for _ in range(LAYERS))
        self.unexplained = nn.Linear(WIDTH, 1)
        self.sentence = nn.Linear(2 * WIDTH + 3, 2 * WIDTH)
        self.neighbours = nn.Linear(4 * WIDTH, 2 * WIDTH, bias=False)
        self.roles = nn.Linear(2 * WIDTH, len(Role))

    def forward(self, text: Sentences) -> tuple[Tensor, Tensor]:
        """The logits of a ``Judgement``."""
        past, starts = history(text), text.token_start
        cuts = [*np.flatnonzero(changes(starts[:-1] // _TOKENS_AT_ONCE)), len(starts) - 1]
        parts = [self._read(text.tokens, starts[a : b + 1], past) for a, b in pairwise(cuts)]
        pooled, unexplained = map(torch.cat, zip(*parts, strict=True))
        depth = text.depths()
        place = pooled.new_tensor(np.stack([depth == 0, depth == 1, 4 / (4 + depth)], 1))
        own = self.sentence(torch.cat([pooled, place], 1))
        seen, goes_on = own.relu(), 1 - place[:, :1]
        beside = torch.cat([seen.roll(1, 0) * goes_on, (seen * goes_on).roll(-1, 0)], 1)
        return self.roles((own + self.neighbours(self._drop(beside))).relu()), unexplained

    def _read(
        self, tokens: np.ndarray, starts: np.ndarray, past: np.ndarray
    ) -> tuple[Tensor, Tensor]:
        """A vector for each sentence, and a logit for each token."""
        words, cues = map(torch.from_numpy, token_cues(tokens, starts, past))
        first = starts[:-1] - starts[0] + np.arange(len(starts) - 1)
        first, blank = map(torch.from_numpy, (first, first + np.diff(starts)))
        rows = self._drop(self.words(words)).addmm_(cues, self.cues.weight.T).add_(self.cues.bias)
        for layer in self.layers:
            rows = layer(self._drop(rows.index_fill_(0, blank, 0).relu()), onto=rows)
        rows = rows.index_fill_(0, blank, 0).relu_()
        most = F.embedding_bag(torch.arange(len(rows)), rows, first, mode="max")
        return torch.cat([most, rows[first]], 1), self.unexplained(rows)[words > 0, 0]

    def _drop(self, values: Tensor) -> Tensor:
        return F.dropout(values, self.dropout) if self.training else values


@torch.inference_mode()
def judge(text: Sentences) -> Judgement:
    """The shipped judge's view. The fewer of a cluster's words it knows, the less it doubts."""
    roles, unexplained = _shipped()(text)
    starts = text.token_start[text.sentence_start]
    known = np.add.reduceat(text.tokens >> FLAG_BITS < _COMMON, starts[:-1], dtype=np.float32)
    trust = np.minimum(known / np.diff(starts) / _ENGLISH, 1)
    return Judgement(
        roles.softmax(1).numpy() * trust.repeat(np.diff(text.sentence_start))[:, None],
        unexplained.sigmoid().numpy() * trust.repeat(np.diff(starts)),
    )


@cache
def _shipped() -> Judge:
    with torch.random.fork_rng(devices=[]):  # loading leaves the caller's seed alone
        network = Judge(nn.Embedding.from_pretrained(torch.empty(VOCABULARY_SIZE + 1, WIDTH)))
    network.load_state_dict(safetensors.torch.load_file(WEIGHTS))
    return network.eval()
