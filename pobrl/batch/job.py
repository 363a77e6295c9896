"""A batch job from start to end."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import closing
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from pobrl.summarizer import Summarizer
from summ_env.corpora import Data, read_entries
from summ_env.corpora.reading import all_corpus_files
from summ_env.corpora.streams import OPENERS
from summ_env.errors import InputError

from ..overwriting import check_output, model_files
from .chunks import chunked
from .output import opened
from .processes import on_cores
from .ray_data import on_ray


class Tally(NamedTuple):
    """How many lines the results file has, and how many of those are errors."""

    records: int
    errors: int


def summarize_corpus(
    data: Data,
    out: str | os.PathLike,
    *,
    split: str | None = None,
    columns: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    ray: str | None = None,
    resume: bool = False,
    overwrite: bool = False,
    **options: Any,
) -> Tally:
    """Write to ``out`` one JSON line for each cluster of ``data``, in order and in bounded memory.

    A record that cannot be summarized gets the line ``{"id": ..., "error": ...}``.

    :param columns: The column options of ``read_corpus``, such as ``{"id_column": "topic"}``.
    :param jobs: How many cores to use; by default all.
    :param ray: The address of a Ray cluster to use instead.
    :param resume: Go on from where the same job stopped, if it has been started.
    :param options: Those of ``pobrl.summarize``, such as ``words``.
    """
    out = Path(out)
    if resume and overwrite:
        raise InputError("--resume keeps the results and --overwrite drops them; choose one")
    if out.suffix.lower() in OPENERS or out.name == "-":
        raise InputError(f"{out}: a batch job writes a plain file, so that it can be resumed")
    inputs = model_files(options.get("model"))
    inputs += all_corpus_files(data, split) if isinstance(data, str | os.PathLike) else []
    check_output(out, inputs, overwrite or resume, "--resume to finish it or --overwrite")
    summarizer = Summarizer(**options)
    summarizer.bare = True
    names = {**(columns or {}), "summaries_column": ()}  # references are not needed
    chunks = chunked(read_entries(data, split, **names))
    chunks = chain([next(chunks)], chunks)  # a corpus that cannot be opened must leave `out` alone
    with opened(out) as output:
        if resume and out.stat().st_size:
            output.recover(_describe(options), chunks)
        else:
            output.start(_describe(options))
        work = on_ray(summarizer, chunks, ray) if ray else on_cores(summarizer, chunks, jobs)
        bar = tqdm(desc="Summarizing", unit=" clusters", initial=output.records, disable=None)
        with closing(work), bar:
            for done in work:
                output.append(done)
                bar.update(done.records)
        return Tally(output.records, output.errors)


def _describe(options: dict[str, Any]) -> dict[str, str]:
    """All that the results depend on, besides the corpus."""
    described = {name: str(value) for name, value in options.items() if value is not None}
    if isinstance(model := options.get("model"), str | os.PathLike):
        files = sorted(path for path in Path(model).iterdir() if path.is_file())
        described["model"] = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]
    return {"version": version("pobrl"), "edited": "True", **described}
