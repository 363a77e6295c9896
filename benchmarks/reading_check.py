"""The reading check: how many summaries of unseen clusters could be pasted as they are.

With no argument, count the model-made labels in results/reading_check.json. With the name of a
row, print that row's summaries for reading. Each is headed by a digest of its text, which its
label repeats, so ``--verify`` can say which labels still describe what the code writes.
"""

import argparse
import hashlib
import json
import random
from collections import Counter
from itertools import accumulate
from pathlib import Path

from summa.summarizer import summarize as textrank

import pobrl
from summ_env.cluster import Cluster
from summ_env.corpora import read_corpus
from summ_env.sentences import sentence_texts

LABELS = Path(__file__).parent / "results" / "reading_check.json"
CLUSTERS = 50
SEED = 6
ROWS = {
    "pobrl": ("pobrl", None),
    "pobrl-100": ("pobrl", 100),
    "textrank": ("summa", 250),
    "textrank-100": ("summa", 100),
    "excerpt": ("excerpt", 250),
    "reference": ("reference", None),
}
FLAWS = {
    "B": "boilerplate: a caption, credit, advert, headline or fragment",
    "Q": "a quotation that is broken or has no speaker",
    "L": "a pronoun, short name or link word whose referent the summary does not give",
    "R": "a sentence that mainly tells a fact again",
    "O": "an opening that does not state the subject, or an order that confuses",
    "U": "text from an unrelated document",
    "M": "a misleading join: the wrong person seems to speak or act",
}


def unseen_clusters() -> list[Cluster]:
    """A draw from the test split, less the draws of the seeds before it, which have been read."""
    clusters = list(read_corpus("multi-news-whole", "test"))
    for seed in range(SEED + 1):
        drawn = random.Random(seed).sample(clusters, CLUSTERS)
        clusters = [cluster for cluster in clusters if cluster not in drawn]
    return drawn


def summaries(row: str, clusters: list[Cluster]) -> list[str]:
    system, words = ROWS[row]
    if system == "summa":
        return [textrank("\n".join(cluster.documents), words=words) for cluster in clusters]
    if system == "reference":
        return ["\n".join(sentence_texts(cluster.summaries[0])) for cluster in clusters]
    if system == "excerpt":
        return [excerpt(summary, words) for summary in pobrl.Summarizer().many(clusters)]
    return [str(summary) for summary in pobrl.Summarizer(words).many(clusters)]


def excerpt(summary: pobrl.Summary, words: int) -> str:
    """A control with no joins: one article, unbroken, from the sentence that PoBRL opens with."""
    opening = summary.sentences[0]
    sentences = sentence_texts(summary.documents[opening.document][opening.start :])
    lengths = accumulate(len(sentence.split()) for sentence in sentences)
    return "\n".join(s for s, total in zip(sentences, lengths, strict=True) if total <= words)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def count(verify: bool) -> None:
    clusters = unseen_clusters() if verify else []
    print("| summaries | no flaw |", " | ".join(FLAWS), "|")
    print("|---" * (len(FLAWS) + 2) + "|")
    stale = []
    for row, labels in json.loads(LABELS.read_text()).items():
        marks = [label.partition(" ")[2] for label in labels.values()]
        flaws = Counter("".join(marks))
        counts = " | ".join(str(flaws[code]) for code in FLAWS)
        print(f"| {row} | {marks.count('')} of {len(marks)} | {counts} |")
        for cluster, text in zip(clusters, summaries(row, clusters), strict=True):
            if not labels[cluster.id].startswith(digest(text)):
                stale.append(f"{row} {cluster.id}")
    print("", *(f"{code}: {meaning}" for code, meaning in FLAWS.items()), sep="\n")
    if verify:
        print(f"\n{len(stale)} summaries have changed since they were read", *stale, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("row", nargs="?", choices=ROWS)
    parser.add_argument("--verify", action="store_true", help="needs multi-news-whole")
    args = parser.parse_args()
    if args.row is None:
        return count(args.verify)
    clusters = unseen_clusters()
    for cluster, text in zip(clusters, summaries(args.row, clusters), strict=True):
        print(f"## {cluster.id} {digest(text)}\n{text}\n")


if __name__ == "__main__":
    main()
