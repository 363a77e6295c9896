"""The appendix's Table 8: the abstractor with and without an extractor, and fine-tuned or not.

"Alone" is the extractor lead: the start of the document, up to the token limit. As in the appendix
one fine-tuned abstractor serves every row, and it learns from the starts of the documents.
The defaults are the full-size run. Finished rows are kept in --work, so it resumes.
"""

import argparse
import hashlib
import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import pobrl
from pobrl.evaluation.tables import markdown_table
from pobrl.longdoc import Decoding, LongSummarizer
from pobrl.longdoc.abstractor import Abstractor
from pobrl.longdoc.evaluation import summaries
from pobrl.longdoc.extractors import Extractor
from pobrl.longdoc.settings import ABSTRACTOR, ABSTRACTOR_SCHEDULE
from pobrl.longdoc.splits import Splits, split_pairs
from pobrl.longdoc.training import fine_tune
from summ_env.atomic import replacing
from summ_env.rouge import LABELS


def place(args: argparse.Namespace, kind: str, *settings: object) -> Path:
    """Where a result with these settings is kept."""
    key = hashlib.sha256(repr([args.data, *map(str, settings)]).encode()).hexdigest()[:12]
    return args.work / f"{kind}-{key}"


def fine_tuned(args: argparse.Namespace, splits: Splits) -> Path:
    schedule = replace(ABSTRACTOR_SCHEDULE, epochs=args.epochs, **args.schedule)
    folder = place(args, "abstractor", args.abstractor, schedule, args.train, args.validation)
    if not folder.exists():
        abstractor = Abstractor(args.abstractor)
        fewer = Splits(splits.train[: args.train], splits.validation[: args.validation], [])
        fine_tune(abstractor, Extractor("lead"), fewer, schedule)
        abstractor.checkpoint.save(partial := folder.with_suffix(".partial"))
        partial.rename(folder)
    return folder


def written(
    args: argparse.Namespace, splits: Splits, abstractor: str | Path, name: str
) -> list[str]:
    decoding = Decoding(args.beams, min_tokens=args.min_tokens, max_tokens=args.max_tokens)
    trained = sorted((file.name, file.stat().st_mtime_ns) for file in Path(name).glob("*"))
    path = place(args, "summaries", abstractor, name, trained, decoding, args.test)
    if not path.exists():
        summarizer = LongSummarizer(extractor=name, abstractor=abstractor, decoding=decoding)
        texts = summaries(splits.test[: args.test], summarizer, summarizer.extractor)
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(texts))
    return json.loads(path.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("extractors", nargs="*", help="names or folders, to compare with lead")
    add("--data", default="amicus")
    add("--abstractor", default=ABSTRACTOR)
    add("--epochs", type=int, default=ABSTRACTOR_SCHEDULE.epochs, help="0 for no fine-tuning")
    add("--schedule", type=json.loads, default={}, help="other changes to the schedule, as JSON")
    for split in Splits._fields:
        add(f"--{split}", type=int, help="documents used of that split")
    add("--beams", type=int, default=Decoding.beams)
    add("--min-tokens", type=int, default=Decoding.min_tokens)
    add("--max-tokens", type=int, default=Decoding.max_tokens)
    add("--work", type=Path, default=Path("runs/longdoc"))
    args = parser.parse_args()

    splits = split_pairs(args.data)
    abstractors = {"": args.abstractor}
    if args.epochs:
        abstractors[", fine-tuned"] = fine_tuned(args, splits)
    outputs = {
        f"{name}{stage}": written(args, splits, abstractor, name)
        for stage, abstractor in abstractors.items()
        for name in ("lead", *args.extractors)
    }
    pairs = [(row, "lead") for row in outputs if row != "lead"]
    if args.epochs:
        pairs += [(f"{name}, fine-tuned", "lead, fine-tuned") for name in args.extractors]
    results = pobrl.evaluate(
        splits.test[: args.test], [], outputs=outputs, oracle=False, compare=pairs
    )
    parts = list(product(("rouge1", "rouge2", "rougeL"), ("recall", "precision")))
    rows = [[row, *(f"{results[row][f'{m}_{p}'].mean:.2f}" for m, p in parts)] for row in outputs]
    print(results, markdown_table(["", *(f"{LABELS[m]} {p}" for m, p in parts)], rows), sep="\n\n")


if __name__ == "__main__":
    main()
