"""``pobrl.train``: from a corpus to a model folder."""

import importlib
import json
import os
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from blending.agent import BlendedAgent
from pobrl.manifest import read_manifest, write_manifest
from pobrl.models import PRETRAINED, load_model, save_model
from pobrl.training.data import TrainingData
from pobrl.training.run import LOGS, STAGES, Run
from pobrl.training.settings import PRESETS
from summ_env.errors import InputError

_RECORD, _FORMAT, _VERSION = "run.json", "PoBRL training run", 1
_LOCK = ".lock"


def train(
    data: Any,
    out: str | os.PathLike[str],
    preset: str | None = None,
    *,
    validation: Any = None,
    long_data: Any = None,
    init: str | os.PathLike[str] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    **settings: Any,
) -> BlendedAgent:
    """Train a blend on ``data``, save it in the folder ``out``, and return it.

    Args:
        data: A corpus with references: a name, a path, or clusters in memory.
        preset: ``"default"``, the shipped model's recipe, or ``"paper"``.
        validation: By default the corpus's own validation split, or else a tenth of it.
        long_data: Long clusters to learn skimming from, when ``data`` has only short ones.
        init: A model folder to fine-tune, or ``"pretrained"`` for the shipped model.
        resume: Carry on with the run in ``out``, whose settings need not be given again.
        overwrite: Start again even though ``out`` holds a run or a model.
        settings: Changes to the preset's ``Settings``.
    """
    folder = Path(out)
    if resume and overwrite:
        raise InputError("choose one of --resume and --overwrite")
    used = folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir())
    if used and not (resume or overwrite):
        raise InputError(f"{folder} is not empty; use --resume, --overwrite or another folder")
    if overwrite and any((folder / name).exists() for name in (STAGES, LOGS, _RECORD)):
        read_manifest(folder / _RECORD, _FORMAT, _VERSION)  # only a run's own files are deleted
    earlier = read_manifest(folder / _RECORD, _FORMAT, _VERSION) if resume and used else {}
    preset = preset or earlier.get("preset", "default")
    if preset not in PRESETS:
        raise InputError(f"preset must be {' or '.join(PRESETS)}, not {preset!r}")
    module = importlib.import_module(PRESETS[preset])
    chosen = module.Settings.of(earlier.get("settings", {}) | settings)
    init = earlier.get("init") if init is None else os.fspath(init)
    start = None if init is None else PRETRAINED if init == "pretrained" else Path(init)
    if start is not None and start.resolve() == folder.resolve():
        raise InputError(f"{folder} is the model to start from; train into another folder")
    if start is not None and not isinstance(
        load_model(start, module.INIT_STAGE).importance, module.NETWORK
    ):
        raise InputError(f"{start} was not trained by the {preset} preset")
    corpora = TrainingData.load(data, validation, long_data, chosen.validation_clusters)
    record = {"preset": preset, "init": init, "data": corpora.fingerprint()}
    record["settings"] = json.loads(json.dumps(asdict(chosen)))
    if earlier:
        _check_same(folder, earlier, record)

    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / _LOCK, timeout=0):
            if overwrite:  # an earlier model stays until the new one takes its place
                for name in STAGES, LOGS:
                    shutil.rmtree(folder / name, ignore_errors=True)
            write_manifest(folder / _RECORD, _FORMAT, _VERSION, record)
            run = Run(folder, corpora, chosen, start)
            try:
                agent, warm = module.recipe(run)
            finally:
                run.logger.close()
            record["validation_rouge"] = run.validate("model", agent).round(4).tolist()
            save_model(agent, folder, warm_start=warm, training=record, overwrite=True)
    except Timeout:
        raise InputError(f"another process is training into {folder}") from None
    return load_model(folder)


def _check_same(folder: Path, earlier: dict[str, Any], record: dict[str, Any]) -> None:
    if earlier["data"] != record["data"]:
        raise InputError(f"{folder} was started on other data; give the same corpora as before")
    before, now = ({**each, **each["settings"]} for each in (earlier, record))
    for name in "preset", "init", *earlier["settings"]:
        if before[name] != now[name]:
            raise InputError(f"{folder} was started with {name}={before[name]}, not {now[name]}")
