"""Results never replace a user's file unasked, and never replace their own input."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from summ_env.errors import InputError

_MANIFESTS = "model.json", "run.json", "longdoc.json", "config.json"


def model_files(model: object) -> list[Path]:
    """The files of a model that is given as a folder, which are inputs too."""
    files = Path(model).rglob("*") if isinstance(model, str | PathLike) else ()
    return [file for file in files if file.name in _MANIFESTS or file.suffix == ".safetensors"]


def check_output(
    path: Path, inputs: Iterable[Path], overwrite: bool, flags: str = "--overwrite"
) -> None:
    """Refuse to write to ``path`` if something would be lost."""
    if not path.exists():
        return
    if not path.is_file():
        raise InputError(f"{path} is a folder or a device; name a file for the results")
    if any(file.exists() and path.samefile(file) for file in inputs):
        raise InputError(f"{path} is part of the input; write the results somewhere else")
    if not overwrite:
        raise InputError(f"{path} exists; pass {flags} to replace it")
