"""What a short brief of a long cluster would say, where a digest's opening tells only its start."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from agents.coverage.labels import BANDS
from agents.coverage.skimmer import CAPITAL_COLUMN, OPINION, SKIM_FEATURES, Skim

_COMMON = 2000  # words with a vector of their own


class Briefer(nn.Module):
    """Revises the logits for the reference's opening, by the skim and by which words they are."""

    def __init__(self, embedding: int, width: int) -> None:
        super().__init__()
        self.counts = nn.ModuleList(nn.Linear(SKIM_FEATURES + OPINION, width) for _ in range(2))
        self.word = nn.Linear(embedding, width, bias=False)
        self.common = nn.Parameter(torch.zeros(_COMMON + 1, width))
        self.first, self.second = (nn.Linear(width + 1, width, bias=False) for _ in range(2))
        self.unigram, self.bigram = nn.Linear(width, BANDS), nn.Linear(width, BANDS)

    def forward(self, skim: Skim, logits: Tensor, vectors: Tensor) -> Tensor:
        """``logits`` has the unigrams and then the bigrams; ``vectors`` are the reader's words'."""
        n, (whole, opening) = len(skim.words), logits.view(-1, BANDS, 2).unbind(2)
        opinions = skim.opinion(logits).tensor_split([n])
        word = self.word(F.normalize(vectors[skim.words]) * 4) + self._enter(0, skim, opinions[0])
        word = F.silu(word + self.common.index_select(0, skim.words.clamp(max=_COMMON)))
        of_unigram = opening[:n] + self.unigram(word)
        word = torch.cat([word, of_unigram[:, :1].detach() / 2], 1)
        pair = self._enter(1, skim, opinions[1])
        pair += self.first(word).index_select(0, skim.first)
        pair += self.second(word).index_select(0, skim.second)
        opening = torch.cat([of_unigram, opening[n:] + self.bigram(F.silu(pair))])
        return torch.stack([whole, opening], 2).flatten(1)

    def _enter(self, order: int, skim: Skim, opinion: Tensor) -> Tensor:
        inputs = torch.cat([skim.counts[order], opinion], 1)
        inputs[:, CAPITAL_COLUMN] = 0  # most of what it learns from is lower-cased
        return self.counts[order](inputs)
