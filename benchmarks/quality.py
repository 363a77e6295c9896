"""Every quality table of the shipped model, as Markdown and JSON, with plots.

    python -m benchmarks.quality [TABLE]... [--model DIR] [--split validation --limit 200]

A full run on test writes to benchmarks/results/quality/; any other needs --out. The tokenizer is
rouge-score's, and DUC 2004 is scored by ROUGE-1.5.5 (see ``benchmarks.duc``).
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pobrl
from pobrl.cli.evaluate import SWEEP
from pobrl.cli.reporting import BERT
from pobrl.evaluation import plots
from pobrl.evaluation.redundancy import BertRedundancy, rouge_l_redundancy
from pobrl.evaluation.results import Results
from pobrl.methods import load_method
from summ_env.atomic import replacing

RESULTS = Path(__file__).with_name("results") / "quality"
EQUAL_WORDS = 250
ANALYSED = 1000  # clusters in the analyses, as in the paper's §7


def multi_news(args: argparse.Namespace) -> Results:
    """The main table, with tests of what blending, actor-critic and adaptive λ each add."""
    blend = load_method("pobrl", args.model).agent
    lam = args.lam if blend.lam == "adaptive" else blend.lam
    warm, fixed, adaptive = f"warm-start lam={lam}", f"pobrl lam={lam}", "pobrl lam=adaptive"
    shipped = adaptive if blend.lam == "adaptive" else fixed
    methods = {
        **{name: name for name in ("lead-3", "lead", "random", "textrank", "lexrank", "mmr")},
        "importance": load_method("importance", blend),
        warm: load_method("warm-start", args.model, lam),
        fixed: load_method("pobrl", blend, lam),
        adaptive: load_method("pobrl", blend, "adaptive"),
    }
    pairs = [(shipped, "mmr"), (shipped, "importance"), (fixed, warm), (adaptive, fixed)]
    return _evaluate(args, "multi-news", methods, compare=pairs)


def equal_length(args: argparse.Namespace) -> Results:
    """The blend against importance alone, with both made to fill the same number of words."""
    methods, pairs = ["importance", "pobrl"], [("pobrl", "importance")]
    return _evaluate(
        args, "multi-news", methods, model=args.model, words=EQUAL_WORDS, compare=pairs
    )


def whole(args: argparse.Namespace) -> Results:
    """Whole, cased articles: the agent's picks, and what ``pobrl summarize`` prints."""
    methods = {**{name: load_method(name) for name in ("lead", "mmr")}, "pobrl": "pobrl"}
    pairs = [("pobrl edited", "pobrl"), ("pobrl edited", "mmr")]
    return _evaluate(
        args, "multi-news-whole", methods, model=args.model, edited=True, compare=pairs
    )


def edited(args: argparse.Namespace) -> Results:
    """The same on clusters cut to 500 words, where a summary may be at most half of that."""
    pairs = [("pobrl edited", "pobrl")]
    options = {"model": args.model, "edited": True, "oracle": False, "compare": pairs}
    return _evaluate(args, "multi-news", ["pobrl"], **options)


def duc(args: argparse.Namespace) -> Results:
    """DUC 2004, which the model never saw and which has only a test split."""
    from benchmarks.duc import evaluate_duc

    methods = {name: load_method(name) for name in ("lead", "mmr")}
    methods |= {"importance": load_method("importance", args.model), "pobrl": "pobrl"}
    pairs = [("pobrl", "importance"), ("pobrl edited", "pobrl")]
    return evaluate_duc(methods=methods, model=args.model, edited=True, compare=pairs)


def redundancy(args: argparse.Namespace) -> Results:
    """Repetition within summaries (the paper's Table 4)."""
    measures: dict[str, Any] = {"redundancy (ROUGE-L)": rouge_l_redundancy}
    if args.bert:
        measures["redundancy (cosine)"] = BertRedundancy(args.bert)
    options = {"model": args.model, "measures": measures, "compare": [("pobrl", "importance")]}
    return _evaluate(args, "multi-news", ["importance", "pobrl"], ANALYSED, **options)


def sweep(args: argparse.Namespace) -> Results:
    """The blend at each λ."""
    return _evaluate(args, "multi-news", ["pobrl"], ANALYSED, model=args.model, lam=SWEEP)


TABLES = {
    table.__name__: table
    for table in (multi_news, equal_length, whole, edited, duc, redundancy, sweep)
}
PLOTS: dict[str, Callable[[Results], Any]] = {
    "multi_news": plots.plot_documents,
    "redundancy": lambda results: plots.plot_measures(
        results, [column for column in results.columns if column.startswith("redundancy")]
    ),
    "sweep": plots.plot_lambda,
}


def _evaluate(
    args: argparse.Namespace, data: str, methods: Any, limit: int | None = None, **options: Any
) -> Results:
    limit = args.limit or limit
    return pobrl.evaluate(
        data, methods, split=args.split, limit=limit, tokenizer="rouge-score", **options
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tables", nargs="*", metavar="TABLE", help=f"of {', '.join(TABLES)} (default: all)")
    add("--model", help="a model's folder (default: the shipped model)")
    add("--split", default="test")
    add("--limit", type=int, help="use only this many clusters of each Multi-News corpus")
    add("--lam", type=float, default=0.5, help="the fixed λ, if the model's own is adaptive")
    add("--bert", nargs="?", const=BERT, help="add redundancy by this encoder's cosine")
    add("--out", type=Path, help="the folder for the results")
    args = parser.parse_args()
    if unknown := set(args.tables) - set(TABLES):
        parser.error(f"no table named {min(unknown)}")
    if not args.out and (args.model or args.limit or args.split != "test"):
        parser.error("only the shipped model's full test run is published; give --out")
    folder = args.out or RESULTS
    for name in args.tables or [t for t in TABLES if t != "duc" or args.split == "test"]:
        results, by_documents = TABLES[name](args), name == "multi_news"
        table = results.to_markdown(by_documents)
        print(f"## {name}\n\n{table}\n", flush=True)
        numbers = json.dumps(results.to_dict(by_documents), indent=1)
        for ending, text in {"md": table, "json": numbers}.items():
            with replacing(folder / f"{name}.{ending}") as scratch:
                scratch.write_text(text + "\n", "utf-8")
        if name in PLOTS:
            with replacing(folder / f"{name}.png") as scratch:
                PLOTS[name](results).savefig(scratch)


if __name__ == "__main__":
    main()
