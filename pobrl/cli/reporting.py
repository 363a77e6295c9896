"""The options, analyses and output that ``evaluate`` and ``score`` share."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from summ_env.atomic import replacing
from summ_env.errors import InputError

from ..methods import METHODS
from ..overwriting import check_output, model_files
from .options import add_corpus_options, corpus_from, notify, positive_int

BERT = "google-bert/bert-base-uncased"


def add_table_options(parser: argparse.ArgumentParser, default_methods: str) -> None:
    """Add the flags that choose the corpus, the protocol, the analyses and the output."""
    add = parser.add_argument
    add("--data", required=True, metavar="CORPUS", help="a name, such as sample, or a path")
    add("--split", help="of a named corpus or a folder (default: the only one, or test)")
    add(
        "--method",
        action="append",
        metavar="NAME",
        help=f"a row; repeatable: {', '.join(METHODS)} (default: {default_methods})",
    )
    add(
        "--model",
        action="append",
        metavar="DIR",
        help="a folder from pobrl train, in place of the shipped model",
    )
    add("--no-oracle", action="store_true", help="leave out the ceiling")
    add("--words", type=positive_int, metavar="N", help="at most this many words in a summary")
    add(
        "--tokenizer",
        choices=("unicode", "rouge-score"),
        default="unicode",
        help="rouge-score's drops non-ASCII letters; use it to match published tables",
    )
    add(
        "--duc",
        action=argparse.BooleanOptionalAction,
        help="DUC's protocol: 100 words and ROUGE-SU4 (default: for the corpus duc-2004)",
    )

    add = parser.add_argument_group("analyses").add_argument
    add(
        "--compare",
        nargs=2,
        action="append",
        default=[],
        metavar="ROW",
        help="a paired bootstrap test of two rows; repeatable",
    )
    add("--by-documents", action="store_true", help="ROUGE-1 by the number of documents")
    add("--redundancy", action="store_true", help="repetition within summaries, by ROUGE-L")
    add(
        "--bert",
        nargs="?",
        const=BERT,
        metavar="MODEL",
        help=f"the same by the cosine of an encoder's vectors (default: {BERT})",
    )

    add = parser.add_argument_group("output").add_argument
    add("--format", choices=("table", "json"), default="table", help="default: table")
    add("--per-cluster", type=Path, metavar="FILE", help="write every score and summary as JSONL")
    add("--plots", type=Path, metavar="DIR", help="draw the analyses here")
    add("--overwrite", action="store_true", help="replace those files if they exist")
    add_corpus_options(parser)


def report(
    args: argparse.Namespace, inputs: Iterable[Path] = (), sweep: bool = False, **options: Any
) -> None:
    """Run ``evaluate`` and print and write what was asked for. Mistakes are caught first."""
    from summ_env.corpora.reading import all_corpus_files

    from ..evaluation import plots, redundancy
    from ..evaluation.evaluate import evaluate

    model, *others = args.model or [None]
    if others:
        raise InputError("give --model once; to compare models, score their --batch results")
    measures: dict[str, Any] = {}
    analyses = {
        "documents.png": args.by_documents and plots.plot_documents,
        "redundancy.png": (args.redundancy or args.bert)
        and (lambda results: plots.plot_measures(results, list(measures))),
        "lambda.png": sweep and plots.plot_lambda,
    }
    drawings = {args.plots / name: plot for name, plot in analyses.items() if args.plots and plot}
    if args.plots:
        if not drawings:
            raise InputError("--plots needs an analysis to draw, such as --by-documents")
        if args.plots.is_file():
            raise InputError(f"{args.plots} is a file; --plots takes a folder")
        plots.figure_class()
    sources = [*inputs, *model_files(model), *all_corpus_files(args.data, args.split)]
    for path in filter(None, [*drawings, args.per_cluster]):
        check_output(path, sources, args.overwrite)
    if args.redundancy:
        measures["redundancy (ROUGE-L)"] = redundancy.rouge_l_redundancy
    if args.bert:
        measures["redundancy (cosine)"] = redundancy.BertRedundancy(args.bert)

    results = evaluate(
        corpus_from(args, args.data, args.split),
        split=args.split,
        model=model,
        words=args.words,
        oracle=not args.no_oracle,
        tokenizer=args.tokenizer,
        duc=args.data == "duc-2004" if args.duc is None else args.duc,
        measures=measures,
        compare=args.compare,
        **options,
    )
    if args.format == "json":
        print(json.dumps(results.to_dict(args.by_documents), indent=2))
    else:
        print(results.to_markdown(args.by_documents))
    if args.per_cluster:
        results.export(args.per_cluster, args.overwrite)
        notify(f"wrote {args.per_cluster}")
    for path, plot in drawings.items():
        with replacing(path) as scratch:
            plot(results).savefig(scratch)
        notify(f"wrote {path}")
