"""Fit the weights of the editor's costs to the flaws that were found in summaries.

    python -m benchmarks.flaws

The labels in results/summary_flaws.tsv are model-labelled. A line is one summary of a training or
validation cluster: its corpus, split and id, then each sentence's document and start, with the
codes of its flaws (those of ``reading_check``, and V for a nameless voice). Flaws are taken to come
independently, so their expected numbers add up.
"""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from pobrl.editing.costs import document_voice, doubt
from pobrl.editing.judge import Role, judge
from pobrl.editing.strays import strangeness
from pobrl.editing.terms import Terms
from summ_env import encode, read_corpus
from summ_env.tokens import CAPITAL

LABELS = Path(__file__).parent / "results" / "summary_flaws.tsv"
Signs = dict[str, float]


def labelled() -> Iterator[tuple[str, Signs, list[Signs]]]:
    """For each sentence but the first: its codes, its signs, and those of its pairs."""
    lines = [line.split("\t") for line in LABELS.read_text().splitlines()]
    for (name, split), group in groupby(lines, lambda line: line[:2]):
        clusters = {cluster.id: cluster for cluster in read_corpus(name, split)}
        for *_, id, sentences in group:
            corpus, picks, codes = encode([clusters[id]]), [], []
            for document, start, found in re.findall(r"(\d+):(\d+)(\w*)", sentences):
                above = (corpus.source.document == int(document)) & (
                    corpus.spans[:, 0] <= int(start)
                )
                picks.append(np.flatnonzero(above)[-1])
                codes.append(found)
            for found, both in zip(codes[1:], signs(corpus.source, picks), strict=True):
                yield found, *both


def signs(text, picks: list[int]) -> Iterator[tuple[Signs, list[Signs]]]:
    terms, (roles, unexplained), document = Terms(text), judge(text), text.document
    strange, voice, depths = strangeness(text, terms), document_voice(text, roles), text.depths()
    for turn, s in enumerate(picks[1:], 1):
        own, earlier, depth = terms.sentence == s, picks[:turn], depths[s]
        had = [np.isin(terms.word[own], terms.word[terms.sentence == t]) for t in earlier]
        at_home = document[earlier] == document[s]
        unmet, foreign = ~np.any(had, 0), ~np.any(had & at_home[:, None], 0)
        weight, token, doubts = terms.weight[own], terms.token[own], doubt(roles[s])
        is_name, jump = text.tokens[token] & CAPITAL != 0, earlier[-1] != s - 1 or depth == 0
        single = {
            "junk": doubts[Role.JUNK],
            "voice": doubts[Role.VOICE],
            "leans": doubts[Role.LEANS] * jump,
            "sets up": doubts[Role.SETS_UP] * (s + 1 not in picks),
            "name": doubt(unexplained[token]) @ (unmet & is_name),
            "noun": doubt(unexplained[token]) @ (foreign & ~is_name),
            "given": weight @ (unmet & (terms.sentence[terms.introducer[own]] != s)),
            "another document, times its strangeness": strange[s] * ~at_home[-1],
            "another document, times its voice": voice[s] * ~at_home[-1],
            "away, times its strangeness": strange[s] * ~at_home[0],
            "above": at_home[0] and s < picks[0],
            "unrelated": jump * np.exp(-2 * weight @ had[0]),
        }
        pairs = [
            {
                "constant": 1,
                "root of the share": (weight @ shared / (weight.sum() + 3)) ** 0.5,
                "at home": home,
                "root of opens": roles[s, Role.OPENS] ** 0.5,
                "1 / (3 + depth)": 1 / (3 + depth),
                "log weight": np.log(weight.sum() + 3),
            }
            for shared, home in zip(had, at_home, strict=True)
        ]
        yield single, pairs


def fit(
    title: str, rows: list[Signs], flawed: list[bool], expected: Callable, least: float | None
) -> None:
    table = np.array([[*row.values()] for row in rows], float)

    def loss(weights: np.ndarray) -> float:
        flaws = expected(table, weights) + 3e-3
        return np.where(flawed, -np.log(-np.expm1(-flaws)), flaws).sum()

    weights = minimize(loss, np.zeros(table.shape[1]), bounds=[(least, None)] * table.shape[1]).x
    print(f"{title}, {sum(flawed)} of {len(flawed)} sentences:")
    print(*(f"  {name}: {w:.3f}" for name, w in zip(rows[0], weights, strict=True)), sep="\n")


if __name__ == "__main__":
    codes, singles, pairs = zip(*labelled(), strict=True)
    fit(
        "Flaws but repeats",
        list(singles),
        [bool(c.replace("R", "")) for c in codes],
        np.dot,
        least=0,
    )
    later = np.repeat(np.arange(len(pairs)), [len(each) for each in pairs])
    fit(
        "Log odds of a repeat",
        [pair for each in pairs for pair in each],
        ["R" in c for c in codes],
        lambda table, weights: np.bincount(later, np.logaddexp(0, table @ weights)),
        least=None,
    )
