"""The coverage model's two agents: importance and redundancy, in units of expected ROUGE."""

from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from agents.coverage.labels import OPENING
from agents.coverage.overlap import expected_overlap
from agents.coverage.reader import CoverageReader
from agents.pointer import Opinion, Pointer
from agents.state import State
from summ_env.encoding import EncodedCorpus

ROLES = ("gain", "importance", "redundancy")
TEMPERATURE = 0.002
"""The difference in expected ROUGE that makes one action e times as likely as another."""
NO_LIMIT = 1e9

_LENGTH_POWER = 0.6  # between ranking by gain (0) and by gain per token (1); STOP is unmoved
_LONG_SUMMARY = 600  # tokens; with no word limit, STOP wins past both this and twice the reference
_BRIEF = 100  # words; at this limit or less, only the reference's opening counts
_FEATURES = 16


class Terms(NamedTuple):
    """What follows from the reading and the picks so far. STOP is the last action."""

    importance: Tensor  # (batch, actions): the gain if all of a sentence's n-grams were new
    redundancy: Tensor  # (batch, actions): the part of that which the summary already has
    features: Tensor  # (batch, actions, _FEATURES) for the learned heads


class CoveragePointer(Pointer):
    """Scores sentences by their expected effect on ROUGE-1 + ROUGE-2 F1, plus a learned term.

    ``role`` is ``"importance"``, ``"redundancy"``, or ``"gain"``: the first less the second, for
    an agent that works alone. Agents that are given the same ``reader`` share its work.
    """

    encoder: CoverageReader

    def __init__(
        self, role: str = "gain", reader: CoverageReader | None = None, **sizes: int
    ) -> None:
        super().__init__()
        if role not in ROLES:
            raise ValueError(f"role must be one of {', '.join(ROLES)}, not {role!r}")
        self.role = role
        self.encoder = CoverageReader(**sizes) if reader is None else reader
        self.settings: dict[str, Any] = {"role": role, **self.encoder.settings}
        self.correction, self.critic = _head(), _head()

    def forward(self, state: State) -> Opinion:
        if self.encoder not in state.shared:
            state.shared[self.encoder] = _terms(self.encoder, state)
        terms = state.shared[self.encoder]
        gain = terms.importance - terms.redundancy
        scores = gain if self.role == "gain" else getattr(terms, self.role)
        corrected = scores + TEMPERATURE * self.correction(terms.features)[..., 0]
        q = scores.detach() + self.critic(terms.features)[..., 0]
        return Opinion(corrected, corrected / TEMPERATURE, q)

    def imitation_loss(self, batch: EncodedCorpus) -> Tensor:
        return self.encoder.loss(batch)

    def hidden_matrices(self) -> list[Tensor]:
        return self.encoder.close.hidden_matrices()

    def prepare(self, corpus: EncodedCorpus) -> None:
        self.encoder.close.phrases.fill(corpus.source)


def _head() -> nn.Sequential:
    last = nn.Linear(32, 1)
    nn.init.zeros_(last.weight)
    nn.init.zeros_(last.bias)
    return nn.Sequential(nn.Linear(_FEATURES, 32), nn.ReLU(), last)


def aim(reference: Tensor, limit: Tensor | float) -> tuple[Tensor, Tensor]:
    """Under a word limit, aim at a reference of about that length.

    Returns how far to lean from the whole reference to its opening, and the length that makes.
    """
    brevity = ((reference - limit) / (reference - _BRIEF).clamp(min=1)).clamp(0, 1).detach()
    return brevity, reference.lerp(reference.clamp(max=OPENING), brevity)


def _terms(reader: CoverageReader, state: State) -> Terms:
    readings, rows = reader.read(state)
    picked = np.zeros(state.legal.shape, np.float32)
    picked[np.arange(len(rows))[:, None], state.picks] = 1  # the padding, -1, lands on STOP
    picked[:, -1] = 0
    lengths = np.zeros_like(picked)
    lengths[:, :-1] = state.lengths
    reference = readings.length[rows, None]
    chosen, length = reference.new_tensor(picked), reference.new_tensor(lengths)

    limit = state.words_left + (picked[:, :-1] * state.words).sum(1, keepdims=True)
    limit = reference.new_tensor(np.where(state.words_left < 0, NO_LIMIT, limit))
    brevity, reference = aim(reference, limit)
    alone, added = expected_overlap(readings, rows, state, brevity)
    alone, added = F.pad(alone, (0, 1)), F.pad(added, (0, 1))

    # F1 = 2 × matches / (summary length + reference length). STOP adds nothing, so it scores 0.
    so_far = (chosen * length).sum(1, keepdim=True)
    matches = (chosen * added).sum(2, keepdim=True)  # (2, batch, 1)
    before = 2 / (so_far + reference)
    after = 2 / (so_far + length + reference)
    per_length = (25 / length.clamp(min=8)) ** _LENGTH_POWER
    importance = ((matches + alone) * after - matches * before) * per_length  # (2, batch, actions)
    redundancy = (alone - added) * after * per_length

    # On input far from the training data, such as a thousand files, gains may never run out.
    overrun = (limit == NO_LIMIT) & (so_far > (2 * reference).clamp(min=_LONG_SUMMARY))
    overrun_cost = 1.0 * (overrun & (length > 0))

    with torch.no_grad():
        learned = [
            *(30 * importance),
            *(30 * redundancy),
            *(4 * matches * before),
            (so_far / reference).clamp(max=3) - 0.5,
            (reference / 200).log(),
            (length.sum(1, keepdim=True) / reference + 0.1).log().clamp(max=2),
        ]
        given = torch.as_tensor(_plain_features(state, lengths, picked), device=length.device)
        features = torch.cat([given, torch.stack(torch.broadcast_tensors(*learned), 2)], 2)
    return Terms(importance.sum(0) - overrun_cost, redundancy.sum(0), features)


def _plain_features(state: State, lengths: np.ndarray, picked: np.ndarray) -> np.ndarray:
    """The features that owe nothing to the reader, as ``(batch, actions, 7)``."""
    follows = state.documents[:, 1:] == state.documents[:, :-1]
    limited = state.words_left >= 0
    features = np.zeros((*lengths.shape, 7), np.float32)
    features[:, -1, 0] = 1  # STOP
    features[:, :, 1] = np.log1p(lengths) - 3
    features[:, :, 2] = 1  # opens a document
    features[:, 1:-1, 2] = ~follows
    features[:, 1:-1, 3] = follows * picked[:, :-2]  # the sentence before it is picked
    features[:, :-2, 4] = follows * picked[:, 1:-1]  # the one after it is
    features[:, :, 5] = limited
    features[:, :, 6] = limited * lengths / np.maximum(state.words_left, lengths + 1)
    return features
