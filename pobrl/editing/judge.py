"""A small network that tells what would trouble a reader of a sentence taken from its document."""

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
from pobrl.editing.cues import SENTENCE_CUES, TOKEN_CUES, Cues, cues_of, token_cues
from pobrl.editing.terms import Terms
from summ_env.encoding import Sentences, changes, offsets
from summ_env.tokens import FLAG_BITS
from summ_env.vocabulary import VOCABULARY_SIZE

WEIGHTS = Path(__file__).with_name("judge.safetensors")
WIDTH, LAYERS = 48, 2
_TOKENS_AT_ONCE = 18_000  # bounds the memory; smaller pieces are no faster
_COMMON, _ENGLISH = 1000, 0.4  # in English, over this share of tokens are of the commonest words


class Role(IntEnum):
    """What a sentence is to a reader who has only been told the main event."""

    OPENS = 0  # it could be the one that tells it
    STANDS = 1
    LEANS = 2  # on the sentence before
    SETS_UP = 3  # the one after
    VOICE = 4  # an *I*, a question or chat, with nothing to say whose
    JUNK = 5


class Kind(IntEnum):
    """Of flaw."""

    BOILERPLATE = 0
    SPEAKER = 1  # is missing
    REFERENCE = 2
    REPEAT = 3
    ORDER = 4
    UNRELATED = 5
    MISLEADING = 6


class When(IntEnum):
    """Circumstances of a sentence in a summary, each of which adds to its expected flaws."""

    ALWAYS = 0
    AFTER_GAP = 1
    BEFORE_GAP = 2
    ENTERS = 3  # it is the first from its document
    OPENS = 4
    AWAY = 5  # from the opening's document
    ABOVE = 6  # the opening, in that document
    APART = 7  # it has few words of the opening's; this and the next go by degrees
    APART_AFTER_GAP = 8


class WordWhen(IntEnum):
    """The same for a word, whose flaw is that the reader cannot tell what it refers to."""

    ALWAYS = 0
    AFTER_GAP = 1
    UNMET = 2  # in any earlier sentence
    UNMET_AT_HOME = 3  # in any from the same document


class Judgement(NamedTuple):
    roles: Tensor  # (sentences, len(Role)) probabilities
    flaws: Tensor  # (sentences, len(Kind), len(When)) expected
    repeats: Tensor  # (sentences, 2) log odds that it repeats another, and that it is repeated
    unexplained: Tensor  # (tokens,) the probability that the word needs an introduction
    word_flaws: Tensor  # (tokens, len(WordWhen)) expected
    telling: Tensor  # (tokens,) about 1: how much of its sentence's news the word carries


class Judge(nn.Module):
    """Convolutions over each sentence's tokens, pooled, and then read beside its neighbours."""

    def __init__(self, words: nn.Module, dropout: float = 0.0) -> None:
        super().__init__()
        self.words, self.dropout = words, dropout
        self.cues = nn.Linear(TOKEN_CUES, WIDTH)
        self.layers = nn.ModuleList(RowConvolution(WIDTH, WIDTH, (-1, 0, 1)) for _ in range(LAYERS))
        self.of_token = nn.Linear(WIDTH, len(WordWhen) + 2)
        self.sentence = nn.Linear(2 * WIDTH + SENTENCE_CUES, 2 * WIDTH)
        self.neighbours = nn.Linear(4 * WIDTH, 2 * WIDTH, bias=False)
        self.further = nn.Linear(2 * WIDTH, 2 * WIDTH)
        self.of_sentence = nn.Linear(2 * WIDTH, len(Role) + len(Kind) * len(When) + 2)
        # For the flaws of sentences, words and pairs. These are fitted last, on other text.
        self.sharpness = nn.Parameter(torch.ones(2), requires_grad=False)
        self.rarity = nn.Parameter(torch.tensor([5.5, 6, 4]), requires_grad=False)

    def forward(self, cues: Cues) -> Judgement:
        starts = offsets(cues.lengths)
        cuts = [*np.flatnonzero(changes(starts[:-1] // _TOKENS_AT_ONCE)), len(starts) - 1]
        parts = [self._read(cues, starts[a : b + 1]) for a, b in pairwise(cuts)]
        pooled, tokens = map(torch.cat, zip(*parts, strict=True))
        given = torch.from_numpy(cues.sentences)
        own = self.sentence(torch.cat([self._drop(pooled), given], 1))
        seen, goes_on = own.relu(), 1 - given[:, :1]
        beside = torch.cat([seen.roll(1, 0) * goes_on, (seen * goes_on).roll(-1, 0)], 1)
        own = (own + self.neighbours(self._drop(beside))).relu()
        sentences = self.of_sentence(self._drop(own + self.further(self._drop(own)).relu()))
        flaws = F.softplus(self.sharpness[0] * (sentences[:, len(Role) : -2] - self.rarity[0]))
        return Judgement(
            sentences[:, : len(Role)].softmax(1),
            flaws.view(-1, len(Kind), len(When)),
            sentences[:, -2:] - self.rarity[2],
            (tokens[:, 0] - 3).sigmoid(),
            F.softplus(self.sharpness[1] * (tokens[:, 2:] - self.rarity[1])),
            2 * tokens[:, 1].sigmoid(),
        )

    def _read(self, cues: Cues, starts: np.ndarray) -> tuple[Tensor, Tensor]:
        """A vector for each sentence, and the logits of each token."""
        words, own = map(
            torch.from_numpy, token_cues(cues.tokens, starts, cues.past, cues.elsewhere)
        )
        first = starts[:-1] - starts[0] + np.arange(len(starts) - 1)
        first, blank = map(torch.from_numpy, (first, first + np.diff(starts)))
        rows = self._drop(self.words(words)).addmm_(own, self.cues.weight.T).add_(self.cues.bias)
        for layer in self.layers:
            rows = layer(rows.index_fill_(0, blank, 0).relu(), onto=rows)
        rows = rows.index_fill_(0, blank, 0).relu_()
        most = F.embedding_bag(torch.arange(len(rows)), rows, first, mode="max")
        real = words.nonzero()[:, 0]
        return torch.cat([most, rows[first]], 1), self.of_token(rows).index_select(0, real)

    def _drop(self, values: Tensor) -> Tensor:
        return F.dropout(values, self.dropout) if self.training else values


@torch.inference_mode()
def judge(text: Sentences, terms: Terms) -> Judgement:
    """The shipped judge's view. The fewer of a cluster's words it knows, the less it doubts."""
    view = _shipped()(cues_of(text, terms))
    starts = text.token_start[text.sentence_start]
    known = np.add.reduceat(text.tokens >> FLAG_BITS < _COMMON, starts[:-1], dtype=np.float32)
    trust = np.minimum(known / np.diff(starts) / _ENGLISH, 1, dtype=np.float32)
    of_sentence = torch.from_numpy(trust.repeat(np.diff(text.sentence_start))[:, None])
    of_token = torch.from_numpy(trust.repeat(np.diff(starts)))
    return view._replace(
        roles=view.roles * of_sentence,
        flaws=view.flaws * of_sentence[..., None],
        unexplained=view.unexplained * of_token,
        word_flaws=view.word_flaws * of_token[:, None],
    )


@cache
def _shipped() -> Judge:
    with torch.random.fork_rng(devices=[]):  # loading leaves the caller's seed alone
        network = Judge(nn.Embedding.from_pretrained(torch.empty(VOCABULARY_SIZE + 1, WIDTH)))
    network.load_state_dict(safetensors.torch.load_file(WEIGHTS))
    return network.eval()
