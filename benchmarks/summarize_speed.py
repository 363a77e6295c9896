"""Summarizing speed, from raw text to text, beside summa's TextRank and sumy's.

    python -m benchmarks.speed summarize

Each rate is one pass over the test split in a new process, after imports and a warm-up on other
clusters, with 250 words asked of the peers. They use one core. sumy is slow enough that it, and our
figure beside it, are measured on every tenth cluster.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from multiprocessing import get_context
from pathlib import Path
from types import SimpleNamespace

from summ_env.cluster import Cluster
from summ_env.corpora import read_corpus
from summ_env.errors import InputError

CORPORA = {"multi-news-whole": "whole articles", "multi-news": "500-token clusters"}
ROUNDS = {"multi-news-whole": 1, "multi-news": 3}  # the second is close, so take medians
WORDS = 250
STARTS = 5  # timings of a new process, of which the median counts

Summarize = Callable[[tuple[str, ...]], str]


def ours() -> Summarize:
    import pobrl

    def summarize(documents: tuple[str, ...]) -> str:
        try:
            return str(pobrl.summarize(documents))
        except InputError:  # a cluster with no text
            return ""

    return summarize


def summa() -> Summarize:
    from summa.summarizer import summarize

    return lambda documents: summarize("\n".join(documents), words=WORDS)


def sumy() -> Summarize:
    from nltk.tokenize import PunktSentenceTokenizer
    from sumy.nlp.stemmers import Stemmer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.text_rank import TextRankSummarizer
    from sumy.utils import get_stop_words

    # sumy's own tokenizer needs a download, and is slower than this one.
    tokenizer = SimpleNamespace(
        to_sentences=PunktSentenceTokenizer().tokenize, to_words=re.compile(r"\w+").findall
    )
    rank = TextRankSummarizer(Stemmer("english"))
    rank.stop_words = get_stop_words("english")

    def summarize(documents: tuple[str, ...]) -> str:
        parsed = PlaintextParser.from_string("\n\n".join(documents), tokenizer).document
        return "\n".join(map(str, rank(parsed, WORDS // 25)))

    return summarize


def one_at_a_time(corpus: Path, load: Callable[[], Summarize]) -> float:
    """Clusters a second through a function of one cluster, from file to file."""
    summarize = load()
    for cluster in _warm_up():
        summarize(cluster.documents)
    count, start = 0, time.perf_counter()
    with corpus.with_name("out.jsonl").open("w") as out:
        for cluster in read_corpus(corpus):
            print(json.dumps({"id": cluster.id, "summary": summarize(cluster.documents)}), file=out)
            count += 1
    return count / (time.perf_counter() - start)


def batch(corpus: Path, jobs: int | None) -> float:
    """Clusters a second through the function behind ``pobrl summarize --batch``."""
    from pobrl.batch import summarize_corpus

    out = corpus.with_name("out.jsonl")
    summarize_corpus(_warm_up(), out, jobs=1, overwrite=True)
    start = time.perf_counter()
    tally = summarize_corpus(corpus, out, jobs=jobs, overwrite=True)
    return tally.records / (time.perf_counter() - start)


def measure() -> list[tuple[str, float, float, str]]:
    """Rows of (what, ours, the peer's, unit)."""
    rates = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        corpus, tenth = folder / "all.jsonl", folder / "tenth.jsonl"
        for name, label in CORPORA.items():
            clusters = read_corpus(name, "test")
            records = [json.dumps(asdict(cluster)) + "\n" for cluster in clusters]
            corpus.write_text("".join(records))
            tenth.write_text("".join(records[::10]))
            turns = [
                (_fresh(one_at_a_time, corpus, summa), _fresh(batch, corpus, None))
                for _ in range(ROUNDS[name])
            ]
            peer, all_cores = map(statistics.median, zip(*turns, strict=True))
            rates += [
                (f"`--batch`, {label}, all cores, beside summa", all_cores, peer),
                (f"`--batch`, {label}, one core, beside summa", _fresh(batch, corpus, 1), peer),
                (
                    f"`--batch`, {label}, one core, beside sumy",
                    _fresh(batch, tenth, 1),
                    _fresh(one_at_a_time, tenth, sumy),
                ),
            ]
            if name == "multi-news-whole":
                each = _fresh(one_at_a_time, corpus, ours)
                rates.append((f"`pobrl.summarize`, {label}, beside summa", each, peer))
                three = next(c.documents for c in read_corpus(name) if len(c.documents) == 3)
                starts = _start_up(three, folder)
    return [(*row, "clusters/s") for row in rates] + [(*row, "s") for row in starts]


def _start_up(documents: tuple[str, ...], folder: Path) -> list[tuple[str, float, float]]:
    files = [folder / f"{i}.txt" for i in range(len(documents))]
    for path, document in zip(files, documents, strict=True):
        path.write_text(document, "utf-8")
    imports = _python("-X", "importtime", "-m", "pobrl", "--help").stderr
    torch = "imports torch" if re.search(r"\| +torch$", imports, re.MULTILINE) else "no torch"
    summarize, sb3, help_, bare = _median_seconds(
        ["-m", "pobrl", "summarize", *map(str, files)],
        ["-c", "import sb3_contrib"],
        ["-m", "pobrl", "--help"],
        ["-c", "pass"],
    )
    return [
        ("`pobrl summarize` on three articles, beside `import sb3_contrib`", summarize, sb3),
        (f"`pobrl --help` ({torch}), beside a bare Python", help_, bare),
    ]


def _median_seconds(*commands: list[str]) -> list[float]:
    """The commands take turns, after one round that fills the caches."""
    seconds: list[list[float]] = [[] for _ in commands]
    for _ in range(1 + STARTS):
        for command, times in zip(commands, seconds, strict=True):
            start = time.perf_counter()
            _python(*command)
            times.append(time.perf_counter() - start)
    return [statistics.median(times[1:]) for times in seconds]


def _python(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)


def _fresh(function: Callable[..., float], *arguments: object) -> float:
    """Run in a new process, so that no pass finds the words or encodings of an earlier one."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _warm_up() -> list[Cluster]:
    return list(read_corpus("sample", "test"))
