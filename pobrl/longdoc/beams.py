"""Beam search without its copying. The results are those of transformers' own.

Left alone, ``generate`` keeps the source's keys and values once for each beam, and copies those
and all of the summary's at every token: for BART-large, about a gigabyte a token.
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.cache_utils import Cache, DynamicLayer, EncoderDecoderCache
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

_ATTENTION = "shared_source"
_Pair = tuple[Tensor, Tensor]


def generate(model: Any, beams: int, longest: int, **options: Any) -> Tensor:
    """``model.generate`` with ``beams`` beams and at most ``longest`` new tokens."""
    usual = model.config._attn_implementation
    if usual == "sdpa":
        model.set_attn_implementation(_ATTENTION)
    if model.config._attn_implementation == _ATTENTION:
        options["cache"] = _BeamCache(beams, longest + 1)
    try:
        return model.generate(num_beams=beams, max_new_tokens=longest, **options)
    finally:
        model.set_attn_implementation(usual)


class _Source(DynamicLayer):
    """One layer's keys and values for each source, which its beams share."""

    def __init__(self, beams: int) -> None:
        super().__init__()
        self.beams = beams

    def update(self, key_states: Tensor, value_states: Tensor, *_: Any, **__: Any) -> _Pair:
        return super().update(key_states[:: self.beams], value_states[:: self.beams])


class _Written(DynamicLayer):
    """One layer's keys and values for the summaries so far, in room that is set aside once."""

    def __init__(self, longest: int) -> None:
        super().__init__()
        self.longest = longest

    def update(self, key_states: Tensor, value_states: Tensor, *_: Any, **__: Any) -> _Pair:
        start = self.get_seq_length()
        rows, heads, new, width = key_states.shape
        if not self.is_initialized:
            self.lazy_initialization(key_states, value_states)
            self.room = key_states.new_empty(2, rows, heads, self.longest, width)
        self.room[..., start : start + new, :] = torch.stack([key_states, value_states])
        self.keys, self.values = self.room[..., : start + new, :]
        return self.keys, self.values


class _BeamCache(EncoderDecoderCache):
    """When a beam takes another's place, only the tokens since they parted are copied."""

    def __init__(self, beams: int, longest: int) -> None:
        layers: Any = partial(_Written, longest), partial(_Source, beams)
        super().__init__(*(Cache(layer_class_to_replicate=layer) for layer in layers))
        self._writers: list[Tensor] = []  # one (rows, tokens) table: the row that wrote each token

    def reorder_cache(self, parents: Any) -> None:
        own = torch.arange(len(parents), device=parents.device)[:, None]
        writers = torch.cat([*self._writers, own], 1)
        self._writers = [writers[parents]]
        row, token = (self._writers[0] != writers).nonzero(as_tuple=True)
        for layer in self.self_attention_cache.layers:
            assert isinstance(layer, _Written)
            layer.room[:, row, :, token] = layer.room[:, parents[row], :, token]


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, mask: Any, **options: Any
) -> tuple[Tensor, None]:
    """Attention in which the beams of a source ask together, as if they were its tokens."""
    if len(query) == len(key):
        return sdpa_attention_forward(module, query, key, value, mask, **options)
    beams = len(query) // len(key)
    together = query[:, :, 0].unflatten(0, (-1, beams)).transpose(1, 2)
    mask = None if mask is None else mask[::beams]
    options["is_causal"] = False
    heard, _ = sdpa_attention_forward(module, together, key, value, mask, **options)
    return heard.flatten(0, 1)[:, None], None


AttentionInterface.register(_ATTENTION, _attend)
AttentionMaskInterface.register(_ATTENTION, sdpa_mask)
