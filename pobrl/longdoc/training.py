"""From (document, summary) pairs to a model folder."""

import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import pobrl
from pobrl.longdoc.abstractor import Abstractor
from pobrl.longdoc.classifier import Classifier
from pobrl.longdoc.compression import compress, source_text
from pobrl.longdoc.extractors import Extractor
from pobrl.longdoc.folder import (
    ABSTRACTOR_FOLDER,
    EXTRACTOR_FOLDER,
    MANIFEST,
    Manifest,
    fingerprint,
)
from pobrl.longdoc.labels import Pair, label
from pobrl.longdoc.pipeline import LongSummarizer
from pobrl.longdoc.scores import load_scorer
from pobrl.longdoc.settings import Recipe, Schedule
from pobrl.longdoc.splits import Splits, split_pairs
from summ_env.corpora import Data
from summ_env.errors import InputError


def train(
    data: Data, out: str | Path, recipe: Recipe | None = None, overwrite: bool = False
) -> LongSummarizer:
    """Train what ``recipe`` asks for on the pairs in ``data``, and save it in the folder ``out``.

    With ``overwrite``, an earlier model there stays whole until this one is ready.
    """
    folder, recipe = Path(out), recipe or Recipe()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; name a folder for the model")
    if any(folder.glob("[!.]*")) and not overwrite:
        raise InputError(f"{folder} is not empty; use --overwrite or another folder")
    earlier_parts = _earlier_parts(folder, recipe)
    splits = split_pairs(data, recipe.seed)
    # Loaded now, so that a wrong name fails before the hours of work and not after them.
    abstractor = Abstractor(recipe.abstractor) if recipe.fine_tune_abstractor else None
    record: dict[str, Any] = {
        "recipe": asdict(recipe),
        "documents": {name: len(part) for name, part in splits._asdict().items()},
    }
    local = Path(recipe.abstractor)
    manifest = Manifest(
        recipe.extractor,
        str(local.resolve()) if local.is_dir() else recipe.abstractor,
        recipe.fine_tune_abstractor,
        round(mean(len(text.split()) for pair in splits.train for text in pair.summaries)),
        [fingerprint(pair) for pair in splits.train + splits.validation],
        record,
    )
    _say("pairs: " + ", ".join(f"{n} for {name}" for name, n in record["documents"].items()))
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=folder) as name:
        scratch = Path(name)
        if recipe.extractor == "classifier":
            record["test_accuracy"] = _train_classifier(splits, recipe, scratch / EXTRACTOR_FOLDER)
        elif recipe.extractor == "pobrl":
            pobrl.train(
                splits.train,
                scratch / EXTRACTOR_FOLDER,
                validation=splits.validation,
                init="pretrained",
                seed=recipe.seed,
                steps=0,  # the supervised stage alone; actor-critic is slow on long documents
            )
        if abstractor:
            extractor = Extractor(manifest.extractor_in(scratch))
            record["abstractor_losses"] = fine_tune(
                abstractor, extractor, splits, recipe.abstractor_schedule, recipe.seed
            )
            abstractor.checkpoint.save(scratch / ABSTRACTOR_FOLDER)
        (folder / MANIFEST).unlink(missing_ok=True)  # so that a mix of two models never loads
        for part in earlier_parts:
            shutil.rmtree(part, ignore_errors=True)
        for part in list(scratch.iterdir()):
            part.rename(folder / part.name)
    manifest.write(folder)
    return LongSummarizer(folder)


def _earlier_parts(folder: Path, recipe: Recipe) -> list[Path]:
    """The folders of the model that is there now. Nothing else may be in the new one's way."""
    earlier = _parts(Manifest.read(folder), folder) if (folder / MANIFEST).exists() else []
    for path in _parts(Manifest(recipe.extractor, fine_tuned=recipe.fine_tune_abstractor), folder):
        if path.exists() and path not in earlier:
            raise InputError(f"{path} is not part of a model in {folder}; move it away first")
    return earlier


def _parts(manifest: Manifest, folder: Path) -> list[Path]:
    places = manifest.extractor_in(folder), manifest.abstractor_in(folder)
    return [place for place in places if isinstance(place, Path)]


def fine_tune(
    abstractor: Abstractor, extractor: Extractor, splits: Splits, schedule: Schedule, seed: int = 0
) -> list[float]:
    """Teach the abstractor to write each summary from what ``extractor`` keeps of its document."""
    train, validation = (
        [
            (source_text(compress(pair.documents, extractor, abstractor)), summary)
            for pair in part
            for summary in pair.summaries
        ]
        for part in (splits.train, splits.validation)
    )
    limit = abstractor.token_limit
    if cut := sum(abstractor.tokens(summary) > limit for _, summary in train + validation):
        _say(f"summaries cut to the abstractor's {limit} tokens: {cut}")
    losses = abstractor.fine_tune(train, validation, schedule, seed)
    _say(f"abstractor: kept epoch {losses.index(min(losses)) + 1}, with loss {min(losses):.3f}")
    return losses


def _train_classifier(splits: Splits, recipe: Recipe, out: Path) -> float | None:
    Classifier(recipe.classifier, new_head=True)  # a wrong name fails before the scoring
    scorer = load_scorer(recipe.score, recipe.score_model)
    train, validation, test = (
        label([*map(Pair.of, part)], scorer, recipe.sampler, recipe.k, recipe.seed)
        for part in splits
    )
    del scorer  # and its weights
    classifier = Classifier.trained(
        train, validation, recipe.classifier, recipe.classifier_schedule, recipe.seed
    )
    classifier.checkpoint.save(out)
    if not test:
        return None
    accuracy = float(classifier.correct(test).mean())
    _say(f"classifier: {len(train)} sentences; accuracy {accuracy:.3f} on {len(test)} held out")
    return accuracy


def _say(message: str) -> None:
    print(message, file=sys.stderr)
