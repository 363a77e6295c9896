"""Long input: a bounded shortlist for the close reader, and a skim of all the rest."""

from functools import partial

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from agents.coverage.features import rarity
from agents.coverage.labels import OUTPUTS
from agents.coverage.ngrams import NGRAM_FEATURES, Counted, NGrams, log
from summ_env.tokens import CAPITAL, PERIOD, QUOTED
from summ_env.vocabulary import VOCABULARY_SIZE

SHORTLIST_TOKENS = 900
SHORTLIST_SENTENCES = 100  # attention is quadratic in these
_CENTRALITY_POWER = 0.5
_WIDTH = 32
SKIM_FEATURES = NGRAM_FEATURES + 11
CAPITAL_COLUMN = NGRAM_FEATURES + 1
OPINION = 5


def is_long(counted: Counted) -> np.ndarray:
    """For each cluster, whether it is more than the close reader reads."""
    sentences = np.diff(counted.text.sentence_start)
    return (counted.cluster_length > SHORTLIST_TOKENS) | (sentences > SHORTLIST_SENTENCES)


def centrality(counted: Counted) -> np.ndarray:
    """For each sentence, how much the rest of the cluster repeats its rarer words."""
    grams, start = counted.unigrams, counted.text.token_start
    weight = np.log(grams.count)[grams.of_token] * np.clip(rarity(counted.word) + 0.5, 0, 1)
    own = np.add.reduceat(weight, start[:-1]) / (np.diff(start) + 8) + 0.01
    cluster = counted.cluster_of_sentence
    return own * np.bincount(cluster)[cluster] / np.bincount(cluster, own)[cluster]


def shortlist(counted: Counted) -> np.ndarray:
    """The sentences to read closely, in order: early ones, and central ones from anywhere."""
    text, cluster = counted.text, counted.cluster_of_sentence
    lengths = np.diff(text.token_start)
    depth = log(counted.position[text.token_start[:-1]] + 50, 0)
    # Past a few pages, depth says little more, so that the last sentence of a book can enter.
    lateness = np.minimum(depth, 7) - _CENTRALITY_POWER * np.log(centrality(counted))
    ranked = np.lexsort((lateness, cluster))
    tokens_read = np.cumsum(lengths[ranked]) - counted.cluster_start[cluster]
    rank = np.arange(len(ranked)) - text.sentence_start[cluster]
    fits = (tokens_read <= SHORTLIST_TOKENS) & (rank < SHORTLIST_SENTENCES)
    return np.sort(ranked[fits | (rank == 0)])


class Skim:
    """What counting tells of each n-gram of a text, which the close reader saw ``reads`` times."""

    def __init__(self, counted: Counted, reads: np.ndarray, device: torch.device) -> None:
        unigrams, bigrams = counted.unigrams, counted.bigrams
        tensor = partial(torch.as_tensor, device=device)
        self.counts = [tensor(table) for table in _features(counted)]  # of unigrams, of bigrams
        self.words = tensor(np.minimum(counted.word[unigrams.first], VOCABULARY_SIZE))
        self.first = tensor(unigrams.of_token[bigrams.first])  # each bigram's two unigrams
        self.second = tensor(np.roll(unigrams.of_token, -1)[bigrams.first])
        self._read = tensor(np.stack([reads > 0, log(reads, 0.5)], 1))

    def opinion(self, logits: Tensor) -> Tensor:
        """``(n-grams, OPINION)``: a view of them, and how much reading it rests on."""
        return torch.cat([F.hardtanh(logits.detach()[:, :3] / 2 + 1, -3, 3), self._read], 1)


class Skimmer(nn.Module):
    """Revises the close reader's logits by counts over the whole text, and supplies the rest."""

    def __init__(self) -> None:
        super().__init__()
        self.unigram = _head(SKIM_FEATURES + OPINION)
        self.bigram = _head(SKIM_FEATURES + OPINION + 2 * (OPINION + 1))

    def forward(self, skim: Skim, logits: Tensor) -> Tensor:
        """``logits`` has the unigrams and then the bigrams."""
        n, opinion = len(skim.words), skim.opinion(logits)
        of_unigram = logits[:n] + self.unigram(torch.cat([skim.counts[0], opinion[:n]], 1))
        word = torch.cat([opinion[:n], of_unigram[:, :1].detach() / 2], 1)
        inputs = torch.cat([skim.counts[1], opinion[n:], word[skim.first], word[skim.second]], 1)
        return torch.cat([of_unigram, logits[n:] + self.bigram(inputs)])


def _head(inputs: int) -> nn.Module:
    last = nn.Linear(_WIDTH, OUTPUTS)
    nn.init.zeros_(last.weight)
    nn.init.zeros_(last.bias)
    return nn.Sequential(nn.Linear(inputs, _WIDTH), nn.SiLU(), last)


def _features(counted: Counted) -> list[np.ndarray]:
    text, sentence = counted.text, counted.sentence
    central = np.log(centrality(counted))[sentence]
    last = text.tokens[text.token_start[1:] - 1]
    capital = ((text.tokens & CAPITAL) > 0) & ~np.roll(counted.ends_sentence, 1)
    to_average = [
        central,
        capital,
        (text.tokens & QUOTED) > 0,
        ((last & PERIOD) > 0)[sentence],
        log(np.diff(text.token_start), 3.2)[sentence],
        counted.position / counted.document_length,
    ]

    def table(grams: NGrams, counts: np.ndarray, words: np.ndarray) -> np.ndarray:
        cluster = counted.cluster[grams.first]
        columns = [
            *(grams.total(values) / grams.count for values in to_average),
            grams.least(-central),
            rarity(counted.word[grams.first]),
            rarity(words[grams.first]),
            log(counted.cluster_length, 7.5)[cluster],
            2 * log(counted.documents, 1.3)[cluster],
        ]
        # Clipped, so that a book looks no stranger than the longest clusters of the training data.
        return np.clip(np.column_stack([counts / 2, *columns]), -2.5, 2.5).astype(np.float32)

    return [
        table(counted.unigrams, counted.features[0], counted.word),
        table(counted.bigrams, counted.features[1], np.roll(counted.word, -1)),
    ]
