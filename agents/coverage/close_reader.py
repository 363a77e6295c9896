"""The network that reads a few hundred words closely and predicts the reference's n-grams."""

import numpy as np
import torch
from torch import Tensor, nn

from agents.coverage.features import OWN_FEATURES, own_features
from agents.coverage.labels import OUTPUTS
from agents.coverage.layers import GAP, Layer, Layout, RowConvolution, Spread
from agents.coverage.ngrams import NGRAM_FEATURES, Counted
from agents.coverage.phrases import WIDTH, PhraseTable, phrase_keys
from summ_env.vocabulary import VOCABULARY_SIZE

_TYPICAL_LOG_LENGTH = 5.3


class CloseReader(nn.Module):
    """Residual layers over the tokens, with outputs pooled by n-gram."""

    def __init__(self, embedding: int, width: int, layers: int, phrases: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(VOCABULARY_SIZE + 1, embedding)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.enter = nn.Linear(2 * NGRAM_FEATURES + OWN_FEATURES, width)
        self.enter_word = nn.Linear(embedding, width, bias=False)
        self.phrases = PhraseTable(phrases)
        self.enter_phrase = nn.Linear(WIDTH, width, bias=False)
        self.layers = nn.ModuleList(Layer(width, 1 + i % GAP) for i in range(layers))
        self.norm = nn.LayerNorm(width)
        self.sentence_norm = nn.LayerNorm(width)
        self.unigram = nn.Sequential(nn.Linear(width, 64), nn.ReLU(), nn.Linear(64, OUTPUTS))
        self.pair = nn.Linear(width, 64)
        self.pair_next = RowConvolution(width, 64, (1,))
        self.bigram = nn.Linear(64, OUTPUTS)
        self.length = nn.Linear(width, 1)

    def hidden_matrices(self) -> list[Tensor]:
        """The weight matrices, but for the tables of vectors and the output layers."""
        inner = self.enter, self.enter_word, self.layers, self.unigram[0], self.pair, self.pair_next
        weights = (named for part in inner for named in part.named_parameters())
        return [weight for name, weight in weights if name.endswith("weight") and weight.ndim > 1]

    def forward(self, counted: Counted, dropout: float = 0.0) -> tuple[Tensor, Tensor]:
        """Return ``(unigrams + bigrams, OUTPUTS)`` logits, and each reference's log length.

        ``dropout`` is the share of each cluster's distinct words that are read as unknown.
        """
        device = self.embedding.weight.device
        layout = Layout(counted, device)
        words = torch.as_tensor(np.minimum(counted.word[counted.unigrams.first], VOCABULARY_SIZE))
        if dropout:
            words = words.masked_fill(torch.rand(len(words)) < dropout, VOCABULARY_SIZE)
        following = np.where(counted.ends_sentence, 0, np.roll(counted.word, -1))
        keys = phrase_keys(counted.word, following)[counted.bigrams.first]
        # An n-gram's features enter once, and not at each of its tokens.
        weights = self.enter.weight.T.split([NGRAM_FEATURES, NGRAM_FEATURES, OWN_FEATURES])
        of_word, of_pair = (torch.as_tensor(table, device=device) for table in counted.features)
        tokens = Spread(layout.unigrams, layout.bigrams)(
            self.enter_word(self.embedding(words.to(device)))
            .addmm_(of_word, weights[0])
            .add_(self.enter.bias),
            self.enter_phrase(self.phrases(keys, dropout)).addmm_(of_pair, weights[1]),
        )
        own = own_features(counted).take(layout.token, axis=1)
        tokens.addmm_(torch.as_tensor(own, device=device).T, weights[2])
        sentences = tokens.new_zeros(())
        for layer in self.layers:
            tokens, sentences = layer(tokens, sentences, layout)
        tokens, sentences = self.norm(tokens), self.sentence_norm(sentences)
        pairs = self.pair_next(tokens, onto=self.pair(tokens)).relu_()
        unigrams = self.unigram(layout.unigrams.mean(tokens))
        bigrams = self.bigram(layout.bigrams.mean(pairs)) - 2  # most are not in the reference
        length = self.length(layout.clusters.mean(sentences))[:, 0] / 4 + _TYPICAL_LOG_LENGTH
        return torch.cat([unigrams, bigrams]), length
