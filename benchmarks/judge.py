"""Train the editor's judge, and score it on sentences of multi-news-whole validation.

    python -m benchmarks.judge [--save]

The labels in results/sentence_roles.tsv are model-labelled. A line is one document: its corpus,
split, cluster and number, then for each sentence its start, the code of its role, and the places
among its tokens of any words that need an introduction. ``--save`` replaces the shipped judge.
"""

import argparse
import re
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
import torch.nn.functional as F
from scipy.stats import mannwhitneyu
from torch import nn

import pobrl
from agents.muon import Muon
from pobrl.editing.judge import WEIGHTS, WIDTH, Judge, Role
from summ_env import encode, read_corpus
from summ_env.cluster import Cluster
from summ_env.encoding import Sentences, members, owners
from summ_env.vocabulary import VOCABULARY_SIZE

LABELS = Path(__file__).parent / "results" / "sentence_roles.tsv"
CODES = "oapnvx"  # in the order of Role
UNLABELLED = -100
COMMON = 1500  # words with a vector of their own
EPOCHS, BATCH, RATE, DECAY, DROPOUT = 8, 16, 0.012, 0.1, 0.1


class Labelled(NamedTuple):
    """Documents, each as a cluster of its own."""

    text: Sentences
    roles: np.ndarray  # (sentences,)
    unexplained: np.ndarray  # (tokens,) 0, 1 or UNLABELLED

    def take(self, documents: np.ndarray) -> "Labelled":
        sentences = members(self.text.sentence_start, documents)[0]
        tokens = members(self.text.token_start, sentences)[0]
        return Labelled(self.text.take(documents), self.roles[sentences], self.unexplained[tokens])


class Words(nn.Module):
    """The shipped reader's word vectors, projected, with a correction for each common word."""

    def __init__(self) -> None:
        super().__init__()
        known = pobrl.load_model().importance.encoder.close.embedding.weight.detach()
        self.known, self.project = known / known.std(), nn.Linear(known.shape[1], WIDTH)
        self.own = nn.Parameter(torch.zeros(COMMON + 1, WIDTH))

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        if self.training:  # rare words most often, or they would give their sentences away
            hidden = torch.rand(len(words)) < 0.5 * words / (words + 3000)
            words = words.masked_fill(hidden, VOCABULARY_SIZE)
        return self.project(self.known[words]) / 2 + self.own.index_select(
            0, words.clamp(max=COMMON)
        )


def read_labels(split: str) -> Labelled:
    lines = [line.split("\t") for line in LABELS.read_text().splitlines()]
    lines = [line for line in lines if line[1] == split]
    documents = []
    for name, group in groupby(lines, lambda line: line[0]):
        clusters = {cluster.id: cluster.documents for cluster in read_corpus(name, split)}
        documents += [Cluster(id, (clusters[id][int(number)],)) for _, _, id, number, _ in group]
    corpus = encode(documents)
    text = corpus.source
    roles = np.full(len(text.words), UNLABELLED)
    unexplained = np.zeros(len(text.tokens), np.float32)
    places = zip(owners(text.sentence_start).tolist(), corpus.spans[:, 0].tolist(), strict=True)
    sentence_at = {place: s for s, place in enumerate(places)}
    for document, line in enumerate(lines):
        for start, code, tokens in re.findall(r"(\d+)([a-z])([\d,]*)", line[4]):
            sentence = sentence_at[document, int(start)]
            roles[sentence] = CODES.index(code)
            for token in filter(None, tokens.split(",")):
                unexplained[text.token_start[sentence] + int(token)] = 1
    unmarked = (roles == UNLABELLED) | (roles >= Role.VOICE)
    unexplained[unmarked[owners(text.token_start)]] = UNLABELLED
    return Labelled(text, roles, unexplained)


def loss(network: Judge, batch: Labelled) -> torch.Tensor:
    roles, unexplained = network(batch.text)
    wanted = torch.from_numpy(batch.unexplained)
    of_words = F.binary_cross_entropy_with_logits(
        unexplained, wanted.clamp(min=0), (wanted >= 0).float(), reduction="sum"
    )
    of_roles = F.cross_entropy(roles, torch.from_numpy(batch.roles), reduction="sum")
    return (of_roles + of_words) / np.count_nonzero(batch.roles >= 0)


def train(data: Labelled) -> Judge:
    torch.manual_seed(0)
    network = Judge(Words(), DROPOUT)
    hidden = [part.weight for part in (*network.layers, network.sentence, network.neighbours)]
    rest = [weight for weight in network.parameters() if weight not in set(hidden)]
    optimizers = Muon(hidden, DECAY), torch.optim.AdamW(rest, weight_decay=DECAY, fused=True)
    documents = len(data.text.sentence_start) - 1
    batches = [part for _ in range(EPOCHS) for part in torch.randperm(documents).split(BATCH)]
    for step, batch in enumerate(batches):
        network.zero_grad()
        loss(network, data.take(batch.numpy())).backward()
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / 50, 1 - step / len(batches))
            optimizer.step()
    network.eval().requires_grad_(False)
    network.words = nn.Embedding.from_pretrained(network.words(torch.arange(VOCABULARY_SIZE + 1)))
    return network


def report(network: Judge, data: Labelled) -> None:
    roles, unexplained = network(data.text)
    known, marked = data.roles >= 0, data.unexplained >= 0
    rows = {role.name: (roles.softmax(1)[known, role], data.roles[known] == role) for role in Role}
    rows["unexplained word"] = unexplained[marked], data.unexplained[marked] == 1
    print(f"loss {loss(network, data):.3f} on {known.sum()} sentences")
    for name, (chance, truth) in rows.items():
        area = mannwhitneyu(chance[truth], chance[~truth]).statistic / truth.sum() / (~truth).sum()
        print(f"{name}: {truth.sum()} cases, area under the ROC curve {area:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", action="store_true")
    save = parser.parse_args().save
    judge = train(read_labels("train"))
    report(judge, read_labels("validation"))
    if save:
        safetensors.torch.save_file(judge.half().state_dict(), WEIGHTS)
