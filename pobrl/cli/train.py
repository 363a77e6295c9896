"""Train a model on a corpus with reference summaries."""

import argparse
import json
from typing import Any

from ..training.settings import PRESETS
from .options import add_corpus_options, corpus_from, notify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", required=True, metavar="CORPUS", help="a corpus name or path")
    add("--out", required=True, metavar="DIR", help="for the model, checkpoints and logs")
    add("--preset", choices=PRESETS, help="the shipped model's recipe (default), or the paper's")
    add(
        "--validation", metavar="CORPUS", help="default: the validation split, or a tenth of --data"
    )
    add("--long-data", metavar="CORPUS", help="long clusters, when --data has only short ones")
    add("--init", metavar="DIR|pretrained", help="fine-tune this model")
    add("--seed", type=int, metavar="N")
    add("--epochs", type=float, metavar="N", help="passes of the supervised warm start")
    add("--steps", type=int, metavar="N", help="steps of actor-critic")
    add("--set", type=_setting, action="append", metavar="NAME=VALUE", help="any other setting")
    add("--resume", action="store_true", help="carry on with the run in --out")
    add("--overwrite", action="store_true", help="replace the run or model in --out")
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    from ..training.train import train

    flags = {name: getattr(args, name) for name in ("seed", "epochs", "steps")}
    settings = dict(args.set or ()) | {name: x for name, x in flags.items() if x is not None}
    train(
        corpus_from(args, args.data, "train"),
        args.out,
        args.preset,
        validation=args.validation and corpus_from(args, args.validation, "validation"),
        long_data=args.long_data and corpus_from(args, args.long_data, "train"),
        init=args.init,
        resume=args.resume,
        overwrite=args.overwrite,
        **settings,
    )
    notify(f"saved the model in {args.out}")


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name.replace("-", "_"), json.loads(value)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE with a JSON value: {text}") from None
