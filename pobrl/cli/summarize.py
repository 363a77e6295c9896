"""Summarize files and folders as one cluster, or every cluster of a corpus."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from summ_env.atomic import replacing
from summ_env.errors import InputError

from ..overwriting import check_output, model_files
from .options import add_corpus_options, column_options, lam_value, notify, positive_int

BATCH_ONLY = ("split", "jobs", "ray", "resume", "documents_column", "summaries_column", "id_column")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help=".txt, .md, .html, .pdf and .docx files, folders of them, or - for standard input",
    )
    add("--words", type=positive_int, metavar="N", help="at most this many words")
    add("--sentences", type=positive_int, metavar="N", help="at most this many sentences")
    add("--query", metavar="TEXT", help="a question or topic to steer toward")
    add("--unedited", action="store_true", help="the agent's picks, without the rules for readers")
    add("--format", choices=("text", "markdown", "json", "html"), help="default: text")
    add("-o", "--out", type=Path, metavar="FILE", help="write here instead of standard output")
    add("--overwrite", action="store_true", help="replace FILE if it exists")

    group = parser.add_argument_group("what picks the sentences (default: the pretrained blend)")
    picker = group.add_mutually_exclusive_group()
    picker.add_argument("--method", metavar="NAME", help="a baseline, such as lead or mmr")
    picker.add_argument("--model", metavar="DIR", help="a model folder from pobrl train")
    group.add_argument("--lam", type=lam_value, metavar="X", help="0 to 1, or adaptive")

    add = parser.add_argument_group("a whole corpus").add_argument
    add("--batch", metavar="CORPUS", help="a name or path; writes one JSON line a cluster to FILE")
    add("--split", help="of a named corpus or a folder (default: the only one, or test)")
    add("--resume", action="store_true", help="go on from where the same job stopped")
    add("--jobs", type=positive_int, metavar="N", help="cores to use (default: all)")
    add("--ray", metavar="ADDRESS", help="use this Ray cluster instead")
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> int:
    options = {
        name: getattr(args, name)
        for name in ("words", "sentences", "method", "model", "lam", "query")
    }
    options["edited"] = not args.unedited
    return _files(args, options) if args.batch is None else _corpus(args, options)


def _files(args: argparse.Namespace, options: dict[str, Any]) -> int:
    from ..documents import read_documents

    for name in BATCH_ONLY:
        if getattr(args, name):
            raise InputError(f"--{name.replace('_', '-')} goes with --batch CORPUS")
    if not args.paths and sys.stdin.isatty():
        raise InputError("name the files or folders to summarize, or try: pobrl demo")
    paths, out = args.paths or ["-"], None if args.out == Path("-") else args.out
    documents = read_documents(paths)
    if out:
        named = [Path("/dev/stdin" if path == "-" else path) for path in paths]
        inputs = [*named, *documents.paths, *documents.unread, *model_files(args.model)]
        check_output(out, inputs, args.overwrite)
    for reason in documents.skipped:
        notify(f"left out: {reason}")

    from ..rendering import render
    from ..summarizer import summarize

    summary = summarize(documents.texts, names=documents.names, **options)
    for notice in summary.notices:
        notify(notice)
    result = render(summary, args.format or "text")
    if out:
        with replacing(out) as scratch:
            scratch.write_text(result + "\n", encoding="utf-8")
    else:
        print(result)
    return 0


def _corpus(args: argparse.Namespace, options: dict[str, Any]) -> int:
    if args.paths:
        raise InputError(f"--batch takes one corpus and no other path, but found {args.paths[0]}")
    if not args.out:
        raise InputError("--batch needs a file for its results: -o OUT.jsonl")
    if args.format not in (None, "json"):
        raise InputError(f"--batch writes JSON lines, not {args.format}")
    if args.ray and args.jobs:
        raise InputError("--jobs counts this machine's cores, and --ray uses a cluster; choose one")

    from ..batch import summarize_corpus

    job = {name: getattr(args, name) for name in ("split", "jobs", "ray", "resume", "overwrite")}
    tally = summarize_corpus(args.batch, args.out, columns=column_options(args), **job, **options)
    if tally.errors:
        with args.out.open("rb") as lines:
            first = next(result for result in map(json.loads, lines) if "error" in result)
        raise InputError(
            f"{tally.errors:,} of {tally.records:,} records failed and have an error entry in "
            f"{args.out}; the first, id {first['id']}: {first['error']}"
        )
    notify(f"{args.out} has {tally.records:,} {'summary' if tally.records == 1 else 'summaries'}")
    return 0
