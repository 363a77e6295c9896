import sys
import textwrap
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate

from pobrl.documents import read_document, read_documents
from summ_env import limits
from summ_env.corpora import read_corpus
from summ_env.errors import InputError

PARAGRAPHS = ["Bridge shut", *next(read_corpus("sample")).documents[0].split("\n\n")]
TEXT = "\n\n".join(PARAGRAPHS)


def write_pdf(path, pages, **options):
    """Each page is a list of lines, where "" leaves a gap, or None for a scan."""
    canvas = Canvas(str(path), **options)
    for number, lines in enumerate(pages, 1):
        if lines is None:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 590, 840)
        for row, line in enumerate(lines or ()):
            canvas.drawString(70, 760 - 14 * row, line)
        canvas.drawString(270, 40, f"Courier, page {number}")
        canvas.showPage()
    canvas.save()
    return path


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_text_is_the_same_however_it_was_saved(tmp_path, newline, encoding):
    (path := tmp_path / "A.TXT").write_text(TEXT, encoding, newline=newline)
    assert read_document(path) == TEXT


def test_markdown_loses_its_markup_and_code(tmp_path):
    (path := tmp_path / "a.md").write_text(
        "--- \ntitle: Notes\n--- \n# Bridge *shut*\nThe [barge](http://a.test) hit\n`pier 3` &amp; "
        "sank.<br>Nobody was hurt.![A barge](b.png)\n\n- Ferries\n- Buses\n\n```\ncode()\n```\n\n"
        "| a | b |\n|---|---|\n| 1 | 2 |\n\n> We will rebuild.\n"
    )
    assert read_document(path).split("\n\n") == [
        "Bridge shut",
        "The barge hit pier 3 & sank. Nobody was hurt.",
        "- Ferries",
        "- Buses",
        "We will rebuild.",
    ]


def test_a_page_gives_its_article_alone(tmp_path):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS[1:])
    (path := tmp_path / "a.html").write_text(
        '<html><head><meta charset="utf-8"><script>track()</script></head><body>'
        '<nav><a href="/">Home</a></nav>'
        f"<article><h1>Bridge shut</h1>{body}</article>"
        '<aside class="ad">Boots at half price.</aside><footer>Contact us</footer></body></html>',
        "utf-8",
    )
    assert read_document(path) == TEXT


@pytest.mark.parametrize(
    "extra",
    [
        '<div class="slot advertisement"><p>Save half on boots this weekend only.</p></div>',
        '<p class="sponsored">Save half on boots this weekend only.</p>',
        "<noscript>You need to enable JavaScript to see this.</noscript>",
        '<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>',
    ],
)
def test_a_short_page_loses_its_adverts_and_menus_too(tmp_path, extra):
    (path := tmp_path / "a.html").write_text(f"<html><body>{extra}<p>The mill shut.</p></body>")
    assert read_document(path) == "The mill shut."


def test_a_page_that_is_all_adverts_keeps_them(tmp_path):
    body = '<div class="ad"><p>For sale in Orley: a mill with {} wheels and a pond.</p></div>'
    page = "".join(map(body.format, range(2, 7)))
    (path := tmp_path / "a.html").write_text(f"<html><body><h1>Listings</h1>{page}</body></html>")
    assert read_document(path).count("Orley") == 5


def test_a_wrapper_named_for_adverts_keeps_its_article(tmp_path):
    body = "".join(f"<p>The mill at Orley shut for week {n} of the year.</p>" for n in range(20))
    (path := tmp_path / "a.html").write_text(f'<html><body><div class="ads">{body}</div></body>')
    assert read_document(path).count("Orley") == 20


def test_a_word_file_is_read_with_its_tables_and_its_changes_accepted(tmp_path):
    document = docx.Document()
    document.add_heading("Bridge shut")
    document.add_table(1, 1).cell(0, 0).text = "Ferries will run."
    changed = document.add_paragraph("Repairs take ")._p
    changed.append(
        parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>two</w:delText></w:r></w:del>")
    )
    changed.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>six weeks.</w:t></w:r></w:ins>"))
    document.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx") == (
        "Bridge shut\n\nFerries will run.\n\nRepairs take six weeks."
    )


def test_struck_words_are_dropped_and_lists_keep_a_mark_in_every_format(tmp_path):
    (tmp_path / "a.md").write_text(
        f"{TEXT}\n\nFares are ~~$9~~<del>$6</del>$4.\n\n~~Buses run.~~\n\n1. Ferries run."
    )
    body = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS[1:])
    (tmp_path / "a.html").write_text(
        f'<html><meta charset="utf-8"><article><h1>Bridge shut</h1>{body}<p>Fares are <s>$9</s>'
        "<del>$6</del>$4.</p><ul><li>Ferries run.</li></ul></article></html>",
        "utf-8",
    )
    document = docx.Document()
    for paragraph in PARAGRAPHS:
        document.add_paragraph(paragraph)
    fares = document.add_paragraph("Fares are ")
    fares.add_run("$9").font.strike = True
    fares.add_run("$4.").font.strike = False
    document.add_paragraph("Ferries run.", "List Bullet")
    document.save(tmp_path / "a.docx")
    assert read_documents([tmp_path]).texts == 3 * [f"{TEXT}\n\nFares are $4.\n\n- Ferries run."]


def test_a_pdf_gives_whole_paragraphs_across_its_pages(tmp_path):
    lines = [line for paragraph in PARAGRAPHS for line in [*textwrap.wrap(paragraph, 70), ""]]
    assert read_document(write_pdf(tmp_path / "a.pdf", [lines[:3], lines[3:]])) == TEXT


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["They are all part-", "time players."], "part-time players"),
        (["A summary is a sum-", "mary of para-", "graphs."], "summary of paragraphs"),
    ],
)
def test_a_pdf_keeps_only_the_hyphens_that_words_own(tmp_path, lines, words):
    assert words in read_document(write_pdf(tmp_path / "a.pdf", [lines]))


def test_scans_are_reported(tmp_path, caplog):
    with pytest.raises(InputError, match=r"a\.pdf has no text.*OCR"):
        read_document(write_pdf(tmp_path / "a.pdf", [None]))
    assert "shut" in read_document(write_pdf(tmp_path / "b.pdf", [["The bridge is shut."], None]))
    assert "1 of 2 pages are pictures" in caplog.text


def test_a_locked_pdf_is_reported(tmp_path):
    with pytest.raises(InputError, match="password"):
        read_document(write_pdf(tmp_path / "a.pdf", [["Secret."]], encrypt="key"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b" \r\n", "has no text"),
        ("a.txt", "Café shut.".encode("cp1252"), "not UTF-8"),
        ("a.txt", "Mill shut.".encode("utf-16-le"), "not UTF-8"),
        ("a.html", b"<html><script>go()</script></html>", "has no text"),
        ("a.html", b"<html><p>Mill shut.</p>" + b"<div>" * 300 + b"Sold.", "to its end"),
        ("a.pdf", b"%PDF-1.4 cut", "cannot be read as .pdf"),
        ("a.docx", b"Mill shut.", "cannot be read as .docx"),
        ("a.rtf", b"{\\rtf1}", "is not a .txt"),
        ("a.csv", b"text\nMill shut.", "--batch"),
    ],
)
def test_a_useless_file_is_an_error_alone_and_a_notice_beside_others(
    tmp_path, name, content, cause
):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_documents([tmp_path])
    (tmp_path / "good.txt").write_text("Mill shut.")
    found = read_documents([tmp_path])
    assert found.texts == ["Mill shut."]
    assert len(found.skipped) == 1 and name in found.skipped[0]


def test_a_missing_extra_is_an_error_that_names_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    (tmp_path / "good.txt").write_text("Mill shut.")
    write_pdf(tmp_path / "a.pdf", [["Mill sold."]])
    with pytest.raises(InputError, match=r"a\.pdf needs the 'documents' extra"):
        read_documents([tmp_path])


def test_a_folder_is_read_in_natural_order_without_its_clutter(tmp_path):
    names = ["10.txt", "2.txt", "more/1.txt", ".git/x.txt", "~$2.docx", "p_files/ad.txt"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "p.html").touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nowhere")
    found = read_documents([tmp_path])
    assert found.texts == ["2.txt", "10.txt", "more/1.txt"]
    assert len(found.skipped) == 4


def test_too_much_is_refused_before_it_is_parsed(tmp_path, monkeypatch):
    with (tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match=r"huge\.pdf is over the limit of 200 MB"):
        read_documents([tmp_path])

    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "packed.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 20_000)
    with pytest.raises(InputError, match="unzipped, is over the limit"):
        read_document(tmp_path / "packed.docx")

    monkeypatch.setattr(limits, "MAX_CHARACTERS", 15)
    (tmp_path / "a.txt").write_text("Mill shut.")
    with pytest.raises(InputError, match="over the limit of 15 characters"):
        read_documents([tmp_path / "a.txt"] * 2)


def write_runs(path, runs):
    """One paragraph, in which every second run is a superscript."""
    marked = "".join(f"<sup>{run}</sup>" if i % 2 else run for i, run in enumerate(runs))
    if path.suffix == ".md":
        path.write_text(marked)
    elif path.suffix == ".html":
        path.write_text(f"<html><body><article><p>{marked}</p></article></body></html>")
    elif path.suffix == ".pdf":
        SimpleDocTemplate(str(path)).build([Paragraph(marked)])
    else:
        paragraph = (document := docx.Document()).add_paragraph()
        for i, run in enumerate(runs):
            paragraph.add_run(run).font.superscript = i % 2 == 1
        document.save(path)
    return path


@pytest.mark.parametrize("ending", [".md", ".html", ".docx", ".pdf"])
def test_a_superscript_does_not_become_part_of_a_number(tmp_path, ending):
    runs = ["In 2024 the gas reached 10", "3", " parts.", "12", " The limit is 10", "-2", " parts."]
    text = read_document(write_runs(tmp_path / f"a{ending}", runs))
    assert text == "In 2024 the gas reached 10³ parts. The limit is 10⁻² parts."


def test_rotated_digits_are_not_superscripts(tmp_path):
    canvas = Canvas(str(path := tmp_path / "a.pdf"))
    canvas.rotate(90)
    canvas.drawString(100, -100, "The bridge carried 28000 cars in 2024.")
    canvas.save()
    assert read_document(path) == "The bridge carried 28000 cars in 2024."


def test_a_page_keeps_the_dates_and_marked_phrases_in_its_sentences(tmp_path):
    sentence = (
        'Repairs cost <span class="share-price">$4 million</span> and end on <time>1 May</time>'
        '<span class="ad hidden">Boots at half price</span> at the earliest.'
    )
    body = "".join(f"<p>{paragraph}</p>" for paragraph in [*PARAGRAPHS[1:], sentence])
    (path := tmp_path / "a.html").write_text(f"<html><body><article>{body}</article></body></html>")
    assert read_document(path).endswith("cost $4 million and end on 1 May at the earliest.")


def test_hidden_text_in_a_word_file_stays_hidden(tmp_path):
    paragraph = (document := docx.Document()).add_paragraph("The bridge is shut.")
    paragraph.add_run(" We would settle for less.").font.hidden = True
    document.save(path := tmp_path / "a.docx")
    assert read_document(path) == "The bridge is shut."


def test_prose_between_two_rules_is_not_front_matter(tmp_path):
    (path := tmp_path / "a.md").write_text("---\n\nSummary: the mill shut.\n\n---\n\nJobs went.\n")
    assert read_document(path) == "Summary: the mill shut.\n\nJobs went."
