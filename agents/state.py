"""Observations as the pointer networks read them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from summ_env.encoding import Sentences, offsets
from summ_env.errors import InputError
from summ_env.mdp import OBSERVATION_KEYS


@dataclass(eq=False)
class State:
    """A batch of states ⟨R, S⟩, padded to any size."""

    tokens: np.ndarray  # (batch, tokens)
    lengths: np.ndarray  # (batch, sentences): tokens in each, 0 for padding
    words: np.ndarray  # (batch, sentences)
    documents: np.ndarray  # (batch, sentences)
    picks: np.ndarray  # (batch, sentences): the picks in order, then -1
    words_left: np.ndarray  # (batch, 1): -1 when there is no limit
    legal: np.ndarray  # (batch, sentences + 1) bool: STOP is last
    shared: dict[Any, Any] = field(default_factory=dict)
    """Work done on this state by one agent that another can use."""

    @classmethod
    def of(cls, observation: Mapping[str, Any], action_masks: Any = None) -> "State":
        """Parse one observation or a batch, of arrays or tensors."""
        *arrays, mask = (np.atleast_2d(_array(observation[key])) for key in OBSERVATION_KEYS)
        if arrays[0].dtype.kind == "f" and (arrays[0] - np.trunc(arrays[0])).any():
            raise InputError("a pointer policy reads token codes; give VecNormalize norm_obs=False")
        tokens, lengths, words, documents, picks, words_left = (
            np.ascontiguousarray(array, np.int32) for array in arrays
        )
        return cls(tokens, lengths, words, documents, picks, words_left, both(mask, action_masks))

    def sentences(self, rows: list[int]) -> Sentences:
        """The clusters in the given rows, without their padding."""
        tokens, lengths = self.tokens[rows], self.lengths[rows]
        present = lengths > 0
        return Sentences(
            tokens[tokens > 0],
            offsets(lengths[present]),
            self.words[rows][present],
            self.documents[rows][present],
            offsets(present.sum(1)),
        )


def both(mask: np.ndarray, action_masks: Any) -> np.ndarray:
    """The actions that both masks allow; STOP where they have none in common."""
    legal = mask.astype(bool)
    if action_masks is not None:
        legal &= _array(action_masks).astype(bool).reshape(legal.shape)
    legal[:, -1] |= ~legal.any(1)
    return legal


def _array(value: Any) -> np.ndarray:
    return value.cpu().numpy() if isinstance(value, torch.Tensor) else np.asarray(value)
