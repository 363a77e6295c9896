"""What the reader knows of common bigrams, apart from what it knows of their two words."""

import numpy as np
import torch
from torch import Tensor, nn

from agents.coverage.ngrams import find, log
from summ_env.encoding import Sentences
from summ_env.tokens import FLAG_BITS
from summ_env.vocabulary import VOCABULARY_SIZE

WIDTH = 8
_LEAST_COUNT = 10  # a rarer bigram's vector would only memorize its clusters


def phrase_keys(word: np.ndarray, following: np.ndarray) -> np.ndarray:
    """A positive int32 for each pair of word ids. All unknown words are alike."""
    first, second = np.minimum(word, VOCABULARY_SIZE), np.minimum(following, VOCABULARY_SIZE)
    return (first * (VOCABULARY_SIZE + 1) + second).astype(np.int32)


class PhraseTable(nn.Module):
    """A vector and a frequency for each of a corpus's commonest bigrams, and one for the rest."""

    keys: Tensor  # (size,) ascending; unused slots hold 0 and come first
    frequency: Tensor  # (size,)

    def __init__(self, size: int) -> None:
        super().__init__()
        self.vectors = nn.Parameter(torch.zeros(size, WIDTH - 1))
        self.register_buffer("keys", torch.zeros(size, dtype=torch.int32))
        self.register_buffer("frequency", torch.zeros(size))

    def fill(self, text: Sentences) -> None:
        """Choose the bigrams, unless that has been done."""
        if self.keys.any():
            return
        words = text.tokens >> FLAG_BITS
        keys, counts = np.unique(phrase_keys(words[:-1], words[1:]), return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[: len(self.keys) - 1]
        kept = np.sort(commonest[counts[commonest] >= _LEAST_COUNT])
        unused = len(self.keys) - len(kept)
        self.keys[unused:] = torch.as_tensor(keys[kept])
        self.frequency[unused:] = torch.as_tensor(log(counts[kept], 1) / 3)

    def forward(self, keys: np.ndarray, dropout: float) -> Tensor:
        """``(keys, WIDTH)``. ``dropout`` is the share that lose their vector."""
        known = self.keys.cpu().numpy()  # NumPy's search is quick on keys that mostly ascend
        slots = torch.as_tensor(np.maximum(find(known, keys), 0), device=self.keys.device)
        frequency = self.frequency.index_select(0, slots)[:, None]
        if dropout:
            slots = slots * (torch.rand(len(slots), device=slots.device) >= dropout)
        return torch.cat([self.vectors.index_select(0, slots), frequency], 1)
