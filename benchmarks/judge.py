"""Train the editor's judge on ``judge_lessons``; calibrate and score it on whole validation.

    python -m benchmarks.judge [--save]

Flaws are taken to come independently, so their expected numbers add up. ``--save`` replaces the
shipped judge.
"""

import argparse

import numpy as np
import safetensors.torch
import torch
import torch.nn.functional as F
from scipy.stats import mannwhitneyu
from torch import Tensor, nn

import pobrl
from agents.muon import Muon
from benchmarks.judge_lessons import Flaws, Lesson, Roles, lessons
from pobrl.editing.cues import Cues
from pobrl.editing.judge import WEIGHTS, WIDTH, Judge, Kind, Role, When
from pobrl.search.draft import PADDING, REPEAT_AT_HOME, REPEAT_SLOPE
from summ_env.encoding import offsets, owners
from summ_env.tokens import CAPITAL, FLAG_BITS, PERIOD
from summ_env.vocabulary import VOCABULARY_SIZE

HELD_OUT, LOWER_CASED, SINGLE = ("multi-news-whole", "validation"), "multi-news", "cnn-dailymail"
COMMON = 3000  # words with a vector of their own
EPOCHS, BATCH, RATE, DECAY, DROPOUT = 6, 32, 0.012, 0.1, 0.15
ROLE_BATCH, ROLE_WEIGHT, RECASED = 32, 0.5, 0.8


class Words(nn.Module):
    """The shipped reader's word vectors, projected, with a correction for each common word."""

    def __init__(self) -> None:
        super().__init__()
        known = pobrl.load_model().importance.encoder.close.embedding.weight.detach()
        self.known, self.project = known / known.std(), nn.Linear(known.shape[1], WIDTH)
        self.own = nn.Parameter(torch.zeros(COMMON + 1, WIDTH))

    def forward(self, words: Tensor) -> Tensor:
        if self.training:  # rare words most often, or they would give their sentences away
            hidden = torch.rand(len(words)) < 0.5 * words / (words + 3000)
            words = words.masked_fill(hidden, VOCABULARY_SIZE)
        words, places = words.unique(return_inverse=True)
        own = self.own.index_select(0, words.clamp(max=COMMON))
        return (self.project(self.known[words]) / 2 + own).index_select(0, places)


class Capitals:
    """Gives lower-cased text the capitals that the same words tend to have in the rest."""

    def __init__(self, data: list[Lesson]) -> None:
        tokens = np.concatenate([x.cues.tokens for x in data if x.source[0] != LOWER_CASED])
        tokens = tokens[np.roll(tokens, 1) & PERIOD == 0]
        words = np.minimum(tokens >> FLAG_BITS, VOCABULARY_SIZE)
        capitals, uses = (np.bincount(words, x, VOCABULARY_SIZE + 1) for x in (tokens & 1, None))
        self.chance, self.random = (capitals + 0.07) / (uses + 0.1), np.random.default_rng(0)

    def __call__(self, lesson: Lesson) -> Lesson:
        if lesson.source[0] != LOWER_CASED or self.random.random() > RECASED:
            return lesson
        cues = lesson.cues
        words, first, same = np.unique(cues.tokens >> FLAG_BITS, True, True)
        capital = self.random.random(len(words)) < self.chance.take(words, mode="clip")
        tokens, past = cues.tokens | capital[same], cues.past.copy()
        past[:, 3], past[:, 4] = (tokens[first - 1] & (CAPITAL | PERIOD) == CAPITAL)[same], True
        return lesson._replace(cues=cues._replace(tokens=tokens, past=past))


def joined(batch: list[Lesson]) -> tuple[Cues, Roles | Flaws]:
    cues, labels = [x.cues for x in batch], [x.labels for x in batch]
    if isinstance(labels[0], Flaws):
        sizes = [(len(x.when), len(x.pairs), len(x.weight)) for x in labels]
        labels = [
            x._replace(pairs=x.pairs + [s, s, 0, 0], shared=x.shared + [p, t])  # noqa: RUF005
            for x, (s, p, t) in zip(labels, np.cumsum([(0, 0, 0), *sizes], 0), strict=False)
        ]
    arrays = (torch.from_numpy(np.concatenate(each)) for each in zip(*labels, strict=True))
    return Cues(*map(np.concatenate, zip(*cues, strict=True))), type(labels[0])(*arrays)


def role_loss(network: Judge, batch: list[Lesson]) -> Tensor:
    cues, (roles, unexplained) = joined(batch)
    view, marked = network(cues), unexplained >= 0
    of_words = F.binary_cross_entropy(
        view.unexplained[marked], unexplained[marked].float(), reduction="sum"
    )
    chances = torch.cat([view.roles, view.roles[:, Role.OPENS + 1 :].sum(1, keepdim=True)], 1)
    return of_words + F.nll_loss((chances + 1e-9).log(), roles, ignore_index=-1, reduction="sum")


def expected(network: Judge, cues: Cues, flaws: Flaws) -> tuple[Tensor, Tensor, Tensor]:
    """The flaws of each sentence, token and pair, as ``pobrl.search.draft`` adds them up."""
    view, (later, earlier, at_home, _) = network(cues), flaws.pairs.T
    weight = flaws.weight * view.telling
    total = add_up(weight, torch.from_numpy(owners(offsets(cues.lengths))), len(cues.lengths))
    shared = add_up(weight[flaws.shared[:, 1]], flaws.shared[:, 0], len(later))
    odds = view.repeats[later, 0] + view.repeats[earlier, 1]
    odds += REPEAT_SLOPE * (shared / (total[later] + PADDING) + 1e-6).sqrt()
    odds += REPEAT_AT_HOME * at_home
    of_sentences = (view.flaws * flaws.when[:, None]).sum(2)
    return of_sentences, (view.word_flaws * flaws.word_when).sum(1), F.softplus(odds)


def add_up(values: Tensor, groups: Tensor, count: int) -> Tensor:
    return torch.zeros(count).index_add(0, groups, values)


def surprise(flaws: Tensor, found: Tensor) -> Tensor:
    return torch.where(found, -torch.log(-torch.expm1(-flaws - 1e-5)), flaws).sum()


def flaw_loss(network: Judge, batch: list[Lesson], rates: Tensor) -> Tensor:
    """``rates`` are the logs of how much commoner each kind is in the other two corpora."""
    cues, flaws = joined(batch)
    sentences, tokens, pairs = expected(network, cues, flaws)
    corpus = torch.Tensor([[x.source[0] == name for name in (LOWER_CASED, SINGLE)] for x in batch])
    rate = (
        (corpus @ rates).exp().repeat_interleave(torch.tensor([len(x.cues[1]) for x in batch]), 0)
    )
    sentences, pairs = sentences * rate, pairs * rate[flaws.pairs[:, 0], Kind.REPEAT]
    tokens = tokens * rate[:, Kind.REFERENCE].repeat_interleave(torch.from_numpy(cues.lengths))
    repeats = add_up(pairs, flaws.pairs[:, 0], len(sentences))
    sentences = sentences + repeats[:, None] * (torch.arange(len(Kind)) == Kind.REPEAT)
    of_pairs = surprise(pairs, flaws.pairs[:, 3] > 0) / 2
    return surprise(sentences, flaws.found) + surprise(tokens, flaws.word_found) + of_pairs


def train(roles: list[Lesson], flaws: list[Lesson]) -> Judge:
    torch.manual_seed(0)
    network, rates = Judge(Words(), DROPOUT), nn.Parameter(torch.zeros(2, len(Kind)))
    inner = *network.layers, network.sentence, network.neighbours, network.further
    hidden = [part.weight for part in inner]
    rest = [rates, *(weight for weight in network.parameters() if weight not in set(hidden))]
    optimizers = Muon(hidden, DECAY), torch.optim.AdamW(rest, weight_decay=DECAY, fused=True)
    recased = Capitals(roles + flaws)
    batches = [part for _ in range(EPOCHS) for part in torch.randperm(len(flaws)).split(BATCH)]
    for step, batch in enumerate(batches):
        others = [recased(roles[i]) for i in torch.randint(len(roles), [ROLE_BATCH])]
        loss = flaw_loss(network, [recased(flaws[i]) for i in batch], rates)
        ((loss + ROLE_WEIGHT * role_loss(network, others)) / 200).backward()
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / 50, 1 - step / len(batches))
            optimizer.step()
            optimizer.zero_grad()
    network.eval().requires_grad_(False)
    network.words = nn.Embedding.from_pretrained(network.words(torch.arange(VOCABULARY_SIZE + 1)))
    return network


def by_kind(network: Judge, summaries: list[Lesson]) -> tuple[Tensor, Tensor]:
    """``(sentences, len(Kind))``: the flaws expected, and those found."""
    cues, labels = joined(summaries)
    sentences, tokens, pairs = expected(network, cues, labels)
    owner, picked = torch.from_numpy(owners(offsets(cues.lengths))), labels.when[:, When.ALWAYS] > 0
    sentences[:, Kind.REFERENCE] += add_up(tokens, owner, len(sentences))
    sentences[:, Kind.REPEAT] += add_up(pairs, labels.pairs[:, 0], len(sentences))
    labels.found[owner[labels.word_found], Kind.REFERENCE] = True
    return sentences[picked], labels.found[picked]


def calibrate(network: Judge, summaries: list[Lesson]) -> None:
    """Fit five numbers to unseen whole articles, of which the judge expects too few flaws."""
    numbers = [each.requires_grad_() for each in (network.sharpness, network.rarity)]
    optimizer = torch.optim.LBFGS(numbers, max_iter=15, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        flaws, found = by_kind(network, summaries)
        (total := surprise(flaws.sum(1), found.any(1)) / len(found)).backward()
        return total

    optimizer.step(loss)
    network.requires_grad_(False)


def report(network: Judge, roles: list[Lesson], summaries: list[Lesson]) -> None:
    cues, labels = joined(roles)
    chances, known = network(cues).roles, labels.roles >= 0
    rows = {f"role {r.name}": (chances[known, r], labels.roles[known] == r) for r in Role}
    flaws, found = by_kind(network, summaries)
    rows |= {f"flaw {kind.name}": (flaws[:, kind], found[:, kind]) for kind in Kind}
    rows["any flaw"] = flaws.sum(1), found.any(1)
    for name, (chance, truth) in rows.items():
        area = mannwhitneyu(chance[truth], chance[~truth]).statistic / truth.sum() / (~truth).sum()
        print(f"{name}: {truth.sum()} of {len(truth)}, area under the ROC curve {area:.3f}")
    print(f"loss {surprise(*rows['any flaw']) / len(found):.4f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", action="store_true")
    save = parser.parse_args().save
    data = [list(lessons(kind)) for kind in ("sentence_roles", "summary_flaws")]
    judge = train(*([x for x in each if x.source != HELD_OUT] for each in data))
    roles, summaries = ([x for x in each if x.source == HELD_OUT] for each in data)
    calibrate(judge, summaries)
    report(judge, roles, summaries)
    if save:
        safetensors.torch.save_file(judge.half().state_dict(), WEIGHTS)
