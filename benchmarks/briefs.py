"""Give a model a briefer, and score it under a word limit on validation data, before and after.

    python -m benchmarks.briefs [--model DIR] [--save]

The briefs in results/briefs.tsv are model-written, in 100 words. Each is of a folder: a cluster of
whole articles, or Multi-News articles on one running story. A line has the folder's use, its corpus
and split, its documents, and the brief without its text: for each word of each sentence, the place
of the same word among the folder's tokens, if it has one. ``--save`` replaces the model.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F

import pobrl
from agents.coverage.labels import label
from agents.coverage.ngrams import Counted
from agents.coverage.reader import CoverageReader
from agents.coverage.skimmer import is_long
from benchmarks.judge_lessons import by_id
from pobrl.methods import load_method
from pobrl.models import MANIFEST, PRETRAINED
from summ_env import Cluster, encode, read_corpus
from summ_env.encoding import EncodedCorpus, Sentences, offsets
from summ_env.rewards import rouge_of_picks
from summ_env.rouge import leading_words
from summ_env.tokens import FLAG_BITS
from summ_env.vocabulary import VOCABULARY_SIZE

BRIEFS = Path(__file__).parent / "results" / "briefs.tsv"
WIDTH, EPOCHS, BATCH, RATE, DECAY = 48, 4, 4, 0.01, 0.1
KEPT = 0.8  # of the view that it starts from; with less, it loses on references that people wrote


def folders(use: str, only: str | None = None) -> EncodedCorpus:
    """Those for ``use``, with their briefs as references."""
    lines = [line.split("\t") for line in BRIEFS.read_text().splitlines()]
    clusters, briefs = [], []
    for _, name, split, members, brief in (
        x for x in lines if x[0] == use and only in (None, x[1])
    ):
        places = (member.split(":") for member in members.split())
        known = by_id(name, split)
        clusters.append(Cluster("", tuple(known[id].documents[int(n)] for id, n in places)))
        briefs.append([sentence.split(",") for sentence in brief.split()])
    corpus, references = encode(clusters), []
    for index, brief in enumerate(briefs):
        source = corpus.source.only(index).tokens
        unseen = VOCABULARY_SIZE + len(source) << FLAG_BITS
        tokens = np.int32([source[int(at)] if at else unseen for words in brief for at in words])
        lengths = np.int32([len(words) for words in brief])
        references.append(
            Sentences(tokens, offsets(lengths), lengths, 0 * lengths, offsets([len(brief)]))
        )
    return replace(corpus, references=Sentences.join(references))


def train(reader: CoverageReader, corpus: EncodedCorpus) -> None:
    torch.manual_seed(0)
    reader.requires_grad_(False).renew_briefer(WIDTH)
    briefer, inputs, lessons = reader.briefer, [], []
    hook = briefer.register_forward_pre_hook(lambda _, given: inputs.append(given))
    for cluster in map(corpus.only, range(len(corpus))):
        if is_long(counted := Counted(cluster.source)).all():
            with torch.no_grad():
                reader(cluster.source)
            matched, possible, _ = map(torch.Tensor, label(counted, cluster.references))
            wanted = matched[..., 0].lerp(inputs[-1][1][:, 1::2].sigmoid(), KEPT)
            lessons.append((inputs[-1], wanted, possible))
    hook.remove()
    optimizer = torch.optim.AdamW(briefer.parameters(), weight_decay=DECAY, fused=True)
    batches = torch.cat([torch.randperm(len(lessons)) for _ in range(EPOCHS)]).split(BATCH)
    for step, batch in enumerate(batches):
        optimizer.zero_grad()
        for given, wanted, possible in map(lessons.__getitem__, batch):
            logits = briefer(*given)[:, 1::2]
            F.binary_cross_entropy_with_logits(logits, wanted, possible, reduction="sum").backward()
        optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / 20, 1 - step / len(batches))
        optimizer.step()
    briefer.requires_grad_(False).half().float()  # so that it is stored at half the size
    reader.forget()


def validation() -> dict[str, tuple[EncodedCorpus, int]]:
    """Each set of references, with its word limit."""
    openings = [
        replace(cluster, summaries=(leading_words(cluster.summaries[0], 100),))
        for cluster in read_corpus("multi-news-whole", "validation")
    ]
    highlights = encode(read_corpus("cnn-dailymail", "validation"))
    long = np.flatnonzero(is_long(Counted(highlights.source)))
    return {
        "Running stories, briefs": (folders("validation", "multi-news"), 100),
        "Whole articles, briefs": (folders("validation", "multi-news-whole"), 100),
        "Whole articles, the digest's first 100 words": (encode(openings), 100),
        "Long CNN/DailyMail articles, highlights": (highlights.take(long), 60),
    }


def report(agent: object, sets: dict[str, tuple[EncodedCorpus, int]]) -> None:
    for name, (corpus, words) in sets.items():
        picks = load_method(model=agent).pick(corpus, words)
        one, two, _ = 100 * np.mean(rouge_of_picks(corpus, picks), 0)
        print(f"  {name} ({len(corpus)}): ROUGE-1/2 {one:.2f} / {two:.2f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=PRETRAINED)
    parser.add_argument("--save", action="store_true")
    args = parser.parse_args()
    agent, warm = (pobrl.load_model(args.model, stage) for stage in (None, "warm-start"))
    reader, sets = agent.importance.encoder, validation()
    reader.renew_briefer(0)
    print("Without a briefer")
    report(agent, sets)
    train(reader, folders("train"))
    print("With one")
    report(agent, sets)
    if args.save:
        for network in agent.importance, agent.redundancy, warm.importance, warm.redundancy:
            network.encoder, network.settings = reader, network.settings | reader.settings
        record = json.loads((args.model / MANIFEST).read_text())["training"]
        pobrl.save_model(agent, args.model, warm_start=warm, training=record, overwrite=True)
