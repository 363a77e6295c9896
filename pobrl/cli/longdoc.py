"""Summarize very long documents: extract, then rewrite."""

import argparse
import json
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from summ_env.errors import InputError

from ..longdoc import settings
from ..overwriting import check_output, model_files
from .options import add_corpus_options, corpus_from, notify, positive_int

if TYPE_CHECKING:
    from ..longdoc.pipeline import LongSummarizer

EXTRACTORS = f"pobrl, {', '.join(settings.BASELINES)}, or a trained extractor's folder"
CLASSIFIER_ONLY = (
    *("score", "score_model", "sampler", "k"),
    *("classifier", "classifier_epochs", "classifier_learning_rate"),
)
REWRITE_ONLY = ("abstractor", "beams", "min_tokens", "max_tokens")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, about, add_options, step in [
        ("train", "learn from (document, summary) pairs", _train_options, _train),
        ("summarize", "summarize one long document", _summarize_options, _summarize),
        ("evaluate", "score it beside other extractors", _evaluate_options, _evaluate),
    ]:
        command = steps.add_parser(name, help=about, description=about)
        add_options(command)
        command.set_defaults(step=step)


def run(args: argparse.Namespace) -> None:
    args.step(args)


def _train_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", required=True, metavar="CORPUS", help="a corpus name or path")
    add("--out", required=True, metavar="DIR", help="for the model")
    add(
        "--extractor",
        choices=(*settings.TRAINABLE, *settings.BASELINES),
        help="default: pobrl, or classifier if one of its options is given",
    )
    add("--seed", type=int, metavar="N")
    add("--overwrite", action="store_true", help="replace the model in --out")

    group = parser.add_argument_group("the saliency classifier")
    add = group.add_argument
    add("--score", choices=settings.SCORE_MODELS, help="f(s, t); default: perplexity")
    add("--score-model", metavar="MODEL", help="a hub id or a folder")
    add("--sampler", choices=settings.SAMPLER_NAMES, help="default: aggregate")
    add("-k", type=positive_int, help="sentences sampled for each summary sentence (default: 3)")
    _model_options(group, "classifier", settings.CLASSIFIER, settings.CLASSIFIER_SCHEDULE)

    group = parser.add_argument_group("the abstractor")
    group.add_argument(
        "--fine-tune-abstractor",
        action="store_true",
        help="train it too; implied by its epochs or learning rate",
    )
    _model_options(group, "abstractor", settings.ABSTRACTOR, settings.ABSTRACTOR_SCHEDULE)
    add_corpus_options(parser)


def _model_options(group: Any, role: str, model: str, schedule: settings.Schedule) -> None:
    add = group.add_argument
    add(f"--{role}", metavar="MODEL", help=f"a hub id or a folder (default: {model})")
    add(f"--{role}-epochs", type=positive_int, metavar="N", help=f"default: {schedule.epochs}")
    add(
        f"--{role}-learning-rate",
        type=float,
        metavar="X",
        help=f"default: {schedule.learning_rate}",
    )


def _pipeline_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", metavar="DIR", help="a folder from pobrl longdoc train")
    add("--extract-only", action="store_true", help="quote sentences, and generate nothing")
    add("--words", type=positive_int, metavar="N", help="at most this many words")

    add, usual = parser.add_argument_group("rewriting").add_argument, settings.Decoding()
    add("--abstractor", metavar="MODEL", help=f"default: the model's, or {settings.ABSTRACTOR}")
    add("--beams", type=positive_int, metavar="N", help=f"default: {usual.beams}")
    add("--min-tokens", type=positive_int, metavar="N", help=f"default: {usual.min_tokens}")
    add("--max-tokens", type=positive_int, metavar="N", help=f"default: {usual.max_tokens}")


def _summarize_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a document, its parts, or - for standard input")
    add("--extractor", metavar="NAME", help=f"{EXTRACTORS} (default: the model's, or pobrl)")
    add("--format", choices=("text", "json", "markdown", "html"), default="text")
    _pipeline_options(parser)


def _evaluate_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", required=True, metavar="CORPUS", help="a corpus name or path")
    add("--split", help="of a named corpus or a folder (default: the only one, or test)")
    add("--limit", type=positive_int, metavar="N", help="use only the first N documents")
    add(
        "--against",
        action="append",
        metavar="NAME",
        help=f"a row; repeatable: {EXTRACTORS} (default: lead and textrank)",
    )
    add("--format", choices=("table", "json"), default="table")
    add("--per-cluster", type=Path, metavar="FILE", help="write every score and summary as JSONL")
    add("--overwrite", action="store_true", help="replace FILE if it exists")
    _pipeline_options(parser)
    add_corpus_options(parser)


def _train(args: argparse.Namespace) -> None:
    from ..longdoc.training import train

    chosen = _given(args, *(field.name for field in fields(settings.Recipe)))
    if (
        _given(args, *CLASSIFIER_ONLY)
        and chosen.setdefault("extractor", "classifier") != "classifier"
    ):
        raise InputError(f"{_flag(args, CLASSIFIER_ONLY)} goes with --extractor classifier")
    if _given(args, "abstractor_epochs", "abstractor_learning_rate"):
        chosen["fine_tune_abstractor"] = True
    for role in "classifier", "abstractor":
        changes = _given(args, f"{role}_epochs", f"{role}_learning_rate")
        chosen[f"{role}_schedule"] = replace(
            getattr(settings.Recipe, f"{role}_schedule"),
            **{name.removeprefix(f"{role}_"): value for name, value in changes.items()},
        )
    recipe = settings.Recipe(**chosen)
    train(corpus_from(args, args.data, "train"), args.out, recipe, args.overwrite)
    notify(f"saved the model in {args.out}")


def _summarize(args: argparse.Namespace) -> None:
    from ..documents import read_documents
    from ..rendering import plain, render

    if not args.extract_only and args.format not in ("text", "json"):
        raise InputError(f"--format {args.format} cites quoted sentences; add --extract-only")
    documents = read_documents(args.paths)
    for reason in documents.skipped:
        notify(f"left out: {reason}")
    summarizer = _summarizer(args, args.extractor)
    if args.extract_only:
        extract = summarizer.extract(documents.texts, args.words, documents.names)
        result = render(extract, args.format)
    else:
        written = summarizer.rewrite(documents.texts, args.words, documents.names)
        as_json = json.dumps(written.to_dict(), ensure_ascii=False, indent=2)
        extract, result = written.extract, plain(as_json if args.format == "json" else str(written))
    for notice in extract.notices:
        notify(notice)
    print(result)


def _evaluate(args: argparse.Namespace) -> None:
    from summ_env.corpora.reading import all_corpus_files

    from ..longdoc.evaluation import evaluate

    if args.per_cluster:
        inputs = [*all_corpus_files(args.data, args.split), *model_files(args.model)]
        check_output(args.per_cluster, inputs, args.overwrite)
    options = _given(args, "against", "extract_only", "words", "split", "limit")
    results = evaluate(corpus_from(args, args.data, args.split), _summarizer(args), **options)
    print(json.dumps(results.to_dict(), indent=2) if args.format == "json" else results)
    if args.per_cluster:
        results.export(args.per_cluster, args.overwrite)


def _summarizer(args: argparse.Namespace, extractor: str | None = None) -> "LongSummarizer":
    if args.extract_only and _given(args, *REWRITE_ONLY):
        raise InputError(f"{_flag(args, REWRITE_ONLY)} is for rewriting, not for --extract-only")
    if args.words and _given(args, "min_tokens", "max_tokens"):
        raise InputError("give the length as --words or in tokens, not both")

    from ..longdoc.pipeline import LongSummarizer

    decoding = settings.Decoding(**_given(args, "beams", "min_tokens", "max_tokens"))
    return LongSummarizer(args.model, extractor, args.abstractor, decoding)


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: vars(args)[name] for name in names if vars(args).get(name) is not None}


def _flag(args: argparse.Namespace, names: tuple[str, ...]) -> str:
    """The first of these options that was given, as it is typed."""
    name = next(iter(_given(args, *names)))
    return "-k" if name == "k" else f"--{name.replace('_', '-')}"
