"""One call that scores named methods, any agent and other systems' summaries in one table."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from pobrl.evaluation.entrants import Chunk, Lam, entrants
from pobrl.evaluation.outputs import Outputs, align
from pobrl.evaluation.results import Results, Row, check_rows
from summ_env.cluster import Cluster
from summ_env.corpora import Data, read_corpus
from summ_env.errors import InputError
from summ_env.limits import check_count
from summ_env.rouge import Rouge, Tokenized, leading_words, summary_sentences

DUC_WORDS = 100
_CHUNK = 256  # clusters; few enough that rows with one reader find its work still remembered

Measure = Callable[[list[str]], float]


def evaluate(
    data: Data,
    methods: Any = ("lead", "pobrl"),
    *,
    split: str | None = None,
    limit: int | None = None,
    model: Any = None,
    lam: Lam | Iterable[Lam] | None = None,
    words: int | None = None,
    sentences: int | None = None,
    edited: bool = False,
    outputs: Mapping[str, Outputs] | None = None,
    oracle: bool = True,
    tokenizer: str = "unicode",
    duc: bool | None = None,
    measures: Mapping[str, Measure] | None = None,
    compare: Iterable[tuple[str, str]] = (),
) -> Results:
    """Score summarizers on a corpus. Picks are scored as they are, in reading order.

    :param data: A corpus's name, a path, or clusters in memory. Clusters with no reference are
        left out, with a warning.
    :param methods: A list, or a mapping from row names. Each is a name in ``pobrl.methods``, a
        ``Method``, any agent with ``predict``, or ``(agent, make_env)`` for one that needs your own
        wrappers, where ``make_env(**settings)`` passes ``settings`` on to ``gym.make``.
    :param split: By default the only one, or else "test".
    :param limit: Use only this many clusters, from the start.
    :param model: The folder, or loaded blend, of the learned methods; by default the shipped one.
    :param lam: One λ or several. Each gives a row for each named blend.
    :param words: A limit on every summary. Those in ``outputs`` are cut to it.
    :param sentences: A limit on the picks.
    :param edited: For each named method, add a row for what ``pobrl.summarize`` would print.
    :param outputs: Summaries made elsewhere, by row name: a path, a list, or a mapping from id.
    :param oracle: Add the greedy oracle as the last row.
    :param tokenizer: ``"unicode"``, or ``"rouge-score"`` to match published tables.
    :param duc: Follow DUC's protocol: 100 words, references cut likewise, and ROUGE-SU4. This is
        the default for the corpus named ``duc-2004``.
    :param measures: More columns, each a function of a summary's sentences.
    :param compare: Pairs of row names for which the printed result shows a paired test.
    """
    for option, number in {"limit": limit, "words": words, "sentences": sentences}.items():
        check_count(option, number)
    corpus_name = str(data) if isinstance(data, str | PathLike) else ""
    duc = corpus_name == "duc-2004" if duc is None else duc
    rouge = Rouge(tokenizer, DUC_WORDS, su4=True) if duc else Rouge(tokenizer)
    words = words or rouge.cut
    lams = [] if lam is None else [lam] if isinstance(lam, str | float | int) else list(lam)
    measures, outputs, pairs = measures or {}, outputs or {}, list(compare)

    everything = list(islice(read_corpus(data, split), limit))
    kept = _with_references(everything, corpus_name or "the corpus")
    ids = [cluster.id for cluster in everything]
    given = {name: align(texts, ids, name) for name, texts in outputs.items()}
    running = entrants(methods, model, lams, words, sentences, edited, oracle)
    names = _distinct([*given, *(entrant.name for entrant in running)])
    check_rows(chain(*pairs), names)

    summaries: dict[str, list[str]] = {name: [] for name in names}
    values: dict[str, list[list[float]]] = {name: [] for name in names}
    with tqdm(desc="Scoring", total=len(kept), unit=" clusters", delay=2, disable=None) as bar:
        for start in range(0, len(kept), _CHUNK):
            places = kept[start : start + _CHUNK]
            chunk = Chunk([everything[i] for i in places])
            made = {name: [leading_words(given[name][i], words) for i in places] for name in given}
            made |= {entrant.name: entrant.summarize(chunk) for entrant in running}
            for i, cluster in enumerate(chunk.clusters):
                references = [rouge.read(text) for text in cluster.summaries]
                for name in names:
                    text, ours = made[name][i], name not in given
                    summaries[name].append(text)
                    values[name].append(_measure(text, ours, references, rouge, measures))
                bar.update()

    keys = [m + part for m in rouge.metrics for part in ("_precision", "_recall", "")]
    lam_of = {entrant.name: entrant.lam for entrant in running}
    rows = {
        name: Row(
            summaries[name],
            dict(zip(["words", *keys, *measures], np.array(values[name]).T, strict=True)),
            lam_of.get(name),
        )
        for name in names
    }
    setting = [
        " ".join(filter(None, [corpus_name, None if Path(corpus_name).is_file() else split])),
        _count(len(kept), "cluster"),
        words and f"at most {_count(words, 'word')}",
        sentences and f"at most {_count(sentences, 'sentence')}",
        duc and "DUC's protocol",
        f"{tokenizer} tokenizer",
    ]
    return Results(
        ", ".join(part for part in setting if part),
        [ids[i] for i in kept],
        np.array([len(everything[i].documents) for i in kept]),
        rows,
        [*rouge.metrics, *measures, "words"],
        pairs,
    )


def _with_references(clusters: Sequence[Cluster], name: str) -> list[int]:
    kept = [i for i, cluster in enumerate(clusters) if cluster.summaries]
    if not kept:
        raise InputError(
            f"{name} has no reference summaries to score against; "
            "if their column has an unusual name, give --summaries-column"
        )
    if lacking := [cluster.id for cluster in clusters if not cluster.summaries]:
        count = _count(len(lacking), "cluster")
        logging.getLogger(__name__).warning(
            f"left out {count} with no reference, the first being {lacking[0]!r}"
        )
    return kept


def _distinct(names: list[str]) -> list[str]:
    if not names:
        raise InputError("nothing to score: name a method")
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(f"two rows are named {name!r}; give each once, under its own name")
    return names


def _measure(
    text: str, ours: bool, references: list[Tokenized], rouge: Rouge, more: Mapping[str, Measure]
) -> list[float]:
    """Words, each ROUGE's three numbers, and ``more``. Our own summaries are already split."""
    scores = rouge.score(rouge.read(text, split=not ours), references)
    numbers = [len(text.split()), *(100.0 * x for metric in rouge.metrics for x in scores[metric])]
    if more:
        sentences = text.splitlines() if ours else summary_sentences(text)
        numbers += [measure(sentences) for measure in more.values()]
    return numbers


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
