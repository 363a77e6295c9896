"""Another system's summaries, read and lined up with the clusters of a corpus."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

from summ_env.corpora.json_files import read_jsonl
from summ_env.corpora.records import Columns
from summ_env.corpora.streams import lines, plain_name, whole_text
from summ_env.errors import InputError
from summ_env.limits import check_characters

Outputs = str | PathLike | Mapping[str, str] | Sequence[str]
Entry = tuple[str, str, str]  # where it was found, the cluster's id, the summary


def align(outputs: Outputs, ids: Sequence[str], name: str) -> list[str]:
    """The summary of each cluster in ``ids``. One that is missing, spare or repeated is an error.

    :param outputs: A JSONL file of ``id`` and ``summary``, a file with one summary a line, a
        folder with a file for each id, a mapping from id to summary, or a list in corpus order.
    """
    if isinstance(outputs, Mapping):
        texts = _by_id(((name, str(key), text) for key, text in outputs.items()), ids, name)
    elif not isinstance(outputs, str | PathLike):
        texts = list(outputs)
    else:
        path, name = Path(outputs), str(outputs)
        if path.is_dir():
            texts = _by_id(_folder(path, set(ids)), ids, name)
        elif _is_json(path):
            texts = _by_id(_jsonl(path), ids, name)
        else:
            texts = [line.strip() for line in lines(path)]
            while len(texts) > len(ids) and not texts[-1]:
                texts.pop()
    if len(texts) != len(ids):
        raise InputError(f"{name} has {len(texts):,} summaries for {len(ids):,} clusters")
    for cluster, text in zip(ids, texts, strict=True):
        if not isinstance(text, str):
            raise InputError(f"{name}: the summary of {cluster!r} is not text")
        check_characters([text], f"{name}: the summary of {cluster!r}")
    return texts


def _is_json(path: Path) -> bool:
    """By its name, or by its start, since ``--batch`` writes JSON lines under any name."""
    named = plain_name(path).endswith((".jsonl", ".ndjson", ".json"))
    return named or next(lines(path), "").startswith('{"id": ')


def _by_id(entries: Iterable[Entry], ids: Sequence[str], name: str) -> list[str]:
    known = Counter(ids)
    if repeated := [cluster for cluster, times in known.items() if times > 1]:
        raise InputError(f"the corpus repeats the id {repeated[0]!r}; give one summary a line")
    found: dict[str, str] = {}
    for place, cluster, text in entries:
        if cluster not in known:
            raise InputError(f"{place}: no cluster has the id {cluster!r}; is the split right?")
        if cluster in found:
            raise InputError(f"{place}: a second summary of {cluster!r}")
        found[cluster] = text
    if missing := [cluster for cluster in ids if cluster not in found]:
        raise InputError(
            f"{name} has no summary of {len(missing):,} of the {len(ids):,} clusters, "
            f"the first being {missing[0]!r}"
        )
    return [found[cluster] for cluster in ids]


def _folder(folder: Path, ids: set[str]) -> Iterator[Entry]:
    for path in sorted(folder.glob("[!.]*")):
        yield str(path), path.name if path.name in ids else path.stem, whole_text(path)


def _jsonl(path: Path) -> Iterator[Entry]:
    for place, record in read_jsonl(path, Columns()):
        if isinstance(record, InputError):
            raise InputError(f"{place}: {record}")
        keys = record.keys() if isinstance(record, dict) else set()
        if "id" not in keys or not keys & {"summary", "error"}:
            raise InputError(f'{place}: expected a record with "id" and "summary"')
        if "error" in keys and not record.get("summary"):  # as --batch marks a failed cluster
            logging.getLogger(__name__).warning(
                f"{place}: an error in place of a summary, which scores 0"
            )
            record["summary"] = ""
        yield place, str(record["id"]), record["summary"]
