"""The layouts in which Multi-News, CNN/DailyMail and DUC were first released."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from ..errors import InputError
from ..paragraphs import on_one_line
from .records import Columns, Row
from .streams import lines, plain_name, whole_text

DUC_TOPIC = re.compile(r"(d\d+)[a-z]*", re.IGNORECASE)  # d30001t
DUC_REFERENCE = re.compile(r"(d\d+)\.m\.100\.[a-z]\.[a-z]", re.IGNORECASE)  # D30001.M.100.T.A


def target_file(source: Path) -> Path | None:
    """The .tgt file that goes with a .src file, if there is one."""
    name = plain_name(source).replace(".src", ".tgt")
    siblings = {plain_name(path): path for path in sorted(source.parent.iterdir(), reverse=True)}
    return siblings.get(name) or siblings.get(name.removesuffix(".cleaned"))


def read_src(path: Path, columns: Columns) -> Iterator[Row]:
    """One cluster a line, with its summary on the same line of the .tgt file."""
    target = target_file(path)
    pairs = zip_longest(lines(path), lines(target) if target else ())
    blanks: list[Row] = []  # they count between records, but not after the last
    for number, (source, summary) in enumerate(pairs, 1):
        record = {"document": (source or "").strip(), "summary": (summary or "").strip()}
        blanks.append(Row(f"{path}, line {number}", record))
        if any(record.values()):
            if target and None in (source, summary):
                shorter, longer = (path, target) if source is None else (target, path)
                raise InputError(f"{shorter} ends at line {number - 1}, but {longer} goes on")
            yield from blanks
            blanks.clear()


def read_story(path: Path, columns: Columns) -> Iterator[Row]:
    """An article, then each sentence of its summary below a line "@highlight"."""
    article, *highlights = re.split(r"(?m)^@highlight[ \t]*$", whole_text(path))
    record = {
        "id": path.name.partition(".")[0],
        "article": article.strip(),
        "highlights": "\n".join(map(on_one_line, highlights)),
    }
    yield Row(str(path), record)


def duc_topics(folder: Path) -> dict[str, tuple[list[Path], list[Path]]]:
    """Each topic's articles and 100-word references, wherever they lie below ``folder``."""
    articles, references = defaultdict(list), defaultdict(list)
    for path in sorted(folder.rglob("[dD][0-9]*")):
        if path.is_dir() and DUC_TOPIC.fullmatch(path.name):
            if path.name in articles:
                raise InputError(f"{folder} has topic {path.name} twice; name one task's folder")
            articles[path.name] = sorted(path.glob("[!.]*"))
        elif match := DUC_REFERENCE.fullmatch(path.name):
            references[match[1].lower(), path.name].append(path)
    topics = {}
    for topic, paths in articles.items():
        key = topic.lower().rstrip("abcdefghijklmnopqrstuvwxyz")
        topics[topic] = paths, [same[0] for (own, _), same in references.items() if own == key]
    return topics


def read_duc(folder: Path) -> Iterator[Row]:
    """NIST's folder of SGML articles for each topic, and its files of reference summaries."""
    for topic, (articles, references) in duc_topics(folder).items():
        record = {
            "id": topic,
            "documents": [_sgml_text(path) for path in articles],
            "summaries": [whole_text(path) for path in references],
        }
        yield Row(str(folder / topic), record)


def _sgml_text(path: Path) -> str:
    _, *parts = whole_text(path).split("<TEXT>")
    if not parts or not all("</TEXT>" in part for part in parts):
        raise InputError(f"{path}: expected an article between <TEXT> and </TEXT>")
    text = "<P>".join(part.partition("</TEXT>")[0] for part in parts)
    paragraphs = map(on_one_line, re.split("</?P>", text))
    return html.unescape("\n\n".join(filter(None, paragraphs)))
