"""Extract-only ROUGE on the test split: the given extractors beside Lead and TextRank.

The baselines' extracts are kept in --work, since TextRank takes minutes on long judgments.
"""

import argparse
import json
from pathlib import Path

import pobrl
from pobrl.longdoc.extractors import Extractor
from pobrl.longdoc.settings import BASELINES
from summ_env.atomic import replacing
from summ_env.corpora import read_corpus


def extracts(args: argparse.Namespace, name: str) -> list[str]:
    path = args.work / f"{Path(args.data).name}-{Path(name).name}-{args.words}.json"
    if name in BASELINES and path.exists():
        return json.loads(path.read_text())
    extractor, pairs = Extractor(name), read_corpus(args.data, "test")
    texts = [str(extractor(pair.documents, args.words)) for pair in pairs]
    if name in BASELINES:
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(texts))
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("words", type=int)
    parser.add_argument("extractors", nargs="*", help="names or folders")
    parser.add_argument("--work", type=Path, default=Path("runs/longdoc"))
    args = parser.parse_args()

    outputs = {name: extracts(args, name) for name in ("lead", "textrank", *args.extractors)}
    pairs = [(name, baseline) for name in args.extractors for baseline in ("lead", "textrank")]
    print(pobrl.evaluate(args.data, [], split="test", outputs=outputs, oracle=False, compare=pairs))


if __name__ == "__main__":
    main()
