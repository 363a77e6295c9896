"""The text of one document, by the library that suits its kind."""

import io
import os
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from summ_env import limits
from summ_env.corpora.formats import format_of
from summ_env.errors import InputError
from summ_env.extras import require

from .errors import SavedSummaryError, UnreadableError
from .pdf import pdf_text
from .superscripts import raised, without_footnote_marks

FRONT_MATTER = re.compile(r"\A\s*+(---|\+\+\+)[ \t]*+\n(?=\w+ ?[:=]).*?\n\1[ \t]*\n", re.DOTALL)
_STRUCK_TAG = re.compile(r"(?i)<(/?)(?:del|s|strike)\b")
_ADVERT = " or ".join(
    f"contains(concat(' ', normalize-space(@class), ' '), ' {name} ')"
    for name in ("ad", "ads", "advert", "advertisement", "sponsored", "promo")
)
_AROUND_THE_ARTICLE = (  # if short, since any of these may also wrap the whole of it
    "//*[self::nav or self::noscript or "
    f"(@class and (self::div or self::p or self::section) and ({_ADVERT}))]"
    "[string-length(normalize-space()) < 500]"
)
_A_LINE = 100  # characters
_IN_A_SENTENCE = (
    "//p//*[self::span or self::a or self::time]"
    "[following-sibling::text()[normalize-space()]]"
    "[not(contains(@class, 'hid'))]"
)


def plain_text(content: bytes, name: str) -> str:
    """UTF-8, with or without a BOM, and with any line ends."""
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise UnreadableError(f"{name} is not UTF-8 text; save it as UTF-8") from None
    if "\0" in text:
        raise UnreadableError(f"{name} is not UTF-8 text: it has NUL bytes")
    return text


def markdown_text(content: bytes, name: str) -> str:
    """Headings, paragraphs and list items, without markup, code, tables or struck-out words."""
    from markdown_it import MarkdownIt

    source = FRONT_MATTER.sub("", plain_text(content, name))
    limits.check_characters([source], name)
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(source)
    return _joined(
        (
            _bullet(outer.level // 2) if outer.type == "list_item_open" else "",
            "".join(_inline_text(inline.children or [])),
        )
        for outer, opening, inline in zip(tokens[-1:] + tokens, tokens, tokens[1:], strict=False)
        if opening.type in ("paragraph_open", "heading_open")
    )


def _inline_text(tokens: list[Any]) -> Iterator[str]:
    struck, last = False, ""
    for token in tokens:
        above, last = last == "<sup>", token.content
        if token.tag == "s":
            struck = token.nesting > 0
        elif token.type == "html_inline" and (tag := _STRUCK_TAG.match(token.content)):
            struck = not tag[1]
        elif token.type in ("text", "code_inline"):
            yield "" if struck else raised(token.content) if above else token.content
        elif token.type.endswith("break") or token.content.startswith("<br"):
            yield " "


def _bullet(depth: int) -> str:
    return "  " * depth + "- "


def _joined(paragraphs: Iterable[tuple[str, str]]) -> str:
    """Each is its bullet, if it is an item of a list, and its text."""
    return "\n\n".join(bullet + text.strip() for bullet, text in paragraphs if text.strip())


def html_text(content: bytes, name: str) -> str:
    """The page's article, without its menus, adverts and comments."""
    with warnings.catch_warnings(action="ignore"):  # on import it warns of its own downloader
        trafilatura = require("trafilatura", "documents", name)
    if (page := trafilatura.load_html(content)) is None:
        raise UnreadableError(f"{name} is not an HTML page")
    if fatal := page.getroottree().parser.error_log.filter_from_fatals():
        raise UnreadableError(f"{name} cannot be read to its end ({fatal[0].message.strip()})")
    if page.xpath("/html/body/div[@class='pobrl']"):
        raise SavedSummaryError(f"{name} is a saved summary's page")
    shown = (part for part in page.iter() if part.tag not in ("script", "style"))
    limits.check_characters(((part.text or "") + (part.tail or "") for part in shown), name)
    for struck in page.xpath("//del|//s|//strike"):
        struck.drop_tree()
    _prune(page)
    for above in page.xpath("//sup"):
        if (number := raised(above.text_content())) != above.text_content():
            above.tail = number + (above.tail or "")
            above.drop_tree()
    for phrase in page.xpath(_IN_A_SENTENCE):  # or a date, or a class such as share-price, would go
        phrase.tag = "a" if phrase.tag == "a" else "span"
        phrase.attrib.pop("class", None)
    text = trafilatura.extract(page, include_comments=False, include_tables=False) or ""
    return "\n\n".join(map(str.strip, text.splitlines()))


def _prune(page: Any) -> None:
    """Drop the adverts and menus that the library may keep, unless they are most of the page."""

    def length(part: Any) -> int:
        texts = part.xpath(".//text()[not(parent::script or parent::style)]")
        return sum(len(text.strip()) for text in texts)

    around = page.xpath(_AROUND_THE_ARTICLE)
    if around and sum(map(length, around)) < max(_A_LINE, length(page) / 2):
        for part in around:
            part.drop_tree()


def docx_text(content: bytes, name: str) -> str:
    """The paragraphs of the body and its tables, as they read with tracked changes accepted."""
    docx = require("docx", "documents", name)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_bytes(sum(part.file_size for part in archive.infolist()), f"{name}, unzipped,")
    body = docx.Document(io.BytesIO(content)).element.body
    limits.check_characters((part.text or "" for part in body.iter("{*}t")), name)
    shown = "[not(ancestor::w:txbxContent or ancestor::w:moveFrom or ancestor::w:del)]"
    gone = "w:rPr/w:strike|w:rPr/w:dstrike|w:rPr/w:vanish"
    kept = f"[not(({gone})[not(@w:val='0' or @w:val='false')])]"
    listed = "boolean(w:pPr[w:numPr/w:numId/@w:val!='0' or starts-with(w:pStyle/@w:val,'List')])"
    return _joined(
        (
            _bullet(0) * each.xpath(listed),
            "".join(map(_run_text, each.xpath(f".//w:r{shown}{kept}"))),
        )
        for each in body.xpath(f".//w:p{shown}")
    )


def _run_text(run: Any) -> str:
    return raised(run.text) if run.rPr is not None and run.rPr.superscript else str(run.text)


READERS: dict[str, Callable[[bytes, str], str]] = {
    "": plain_text,
    ".txt": plain_text,
    ".text": plain_text,
    ".md": markdown_text,
    ".markdown": markdown_text,
    ".html": html_text,
    ".htm": html_text,
    ".pdf": pdf_text,
    ".docx": docx_text,
}


def read_document(path: str | os.PathLike) -> str:
    """The text of a .txt, .md, .html, .pdf or .docx file. A summary's offsets index this text."""
    path = Path(path)
    if (ending := path.suffix.lower()) not in READERS:
        advice = "for a corpus, use --batch" if format_of(path) else "save it as one of those"
        raise UnreadableError(f"{path} is not a .txt, .md, .html, .pdf or .docx file; {advice}")
    limits.check_bytes(path.stat().st_size, str(path))
    with path.open("rb") as stream:
        return read_stream(stream, str(path), ending)


def read_stream(stream: BinaryIO, name: str, ending: str = "") -> str:
    """The text of an open file of the kind that ``ending`` marks."""
    content = stream.read(limits.MAX_BYTES + 1)
    limits.check_bytes(len(content), name)
    try:
        text = READERS[ending](content, name) if content else ""
    except InputError:
        raise
    except Exception as error:  # each library has its own errors for a file that it cannot parse
        raise UnreadableError(f"{name} cannot be read as {ending} ({error})") from error
    limits.check_characters([text], name)
    text = text if READERS[ending] is plain_text else without_footnote_marks(text)
    if not text.strip():
        raise UnreadableError(f"{name} has no text")
    return text
