import io
import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from pobrl.cli import main
from pobrl.models import PRETRAINED
from summ_env.corpora import read_corpus

ARTICLES = next(read_corpus("sample", "test")).documents


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("news").mkdir()
    for number, article in enumerate(ARTICLES):
        Path(f"news/{number}.txt").write_text(article, "utf-8")


@pytest.fixture
def pobrl(capsys, monkeypatch):
    """Runs ``pobrl summarize``, and gives its status, output and messages."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main(["summarize", *arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_a_folder_gives_sentences_that_point_into_its_files(pobrl):
    status, out, err = pobrl("news", "--format", "json", "--words", "80")
    result = json.loads(out)
    assert (status, err) == (0, "")
    assert 55 <= len(result["summary"].split()) <= 80
    for sentence in result["sentences"]:
        text = Path(result["sources"][sentence["document"]]).read_text("utf-8")
        assert text[sentence["start"] : sentence["end"]].split() == sentence["text"].split()
    assert pobrl("news", "--words", "80")[1] == result["summary"] + "\n"


def test_three_short_sentences_on_stdin_give_a_summary(pobrl):
    sentences = ["The mill shut today.", "Forty jobs were lost.", "The town wants it sold."]
    status, out, _ = pobrl(stdin=" ".join(sentences))
    assert status == 0 and out and set(out.splitlines()) <= set(sentences)


@pytest.mark.parametrize("content", ["", " \r\n\t"])
def test_a_blank_file_is_an_error_alone_and_a_notice_beside_others(pobrl, content):
    Path("blank.txt").write_text(content)
    assert pobrl("blank.txt") == (1, "", "error: blank.txt has no text\n")
    status, out, err = pobrl("blank.txt", "news")
    assert (status, out) == pobrl("news")[:2] and "blank.txt has no text" in err


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_wrapping_and_line_ends_change_nothing(pobrl, encoding, newline):
    expected = pobrl("news")
    for number, article in enumerate(ARTICLES):
        wrapped = [textwrap.fill(part, 72, break_on_hyphens=False) for part in article.split("\n")]
        Path(f"news/{number}.txt").write_text("\n".join(wrapped), encoding, newline=newline)
    assert pobrl("news") == expected


def test_a_headline_is_not_glued_to_the_story(pobrl):
    Path("a.md").write_text("# Mill shuts for good\nThe paper mill at Orley shut on Monday.")
    _, out, _ = pobrl("a.md", "--method", "lead", "--unedited")
    assert out == "Mill shuts for good\nThe paper mill at Orley shut on Monday.\n"


def test_a_word_limit_is_hard(pobrl):
    long = "The council met " + "and talked " * 12 + "about the mill."
    text = f"{long} The mill will close by the next spring. Forty men will lose all their jobs."
    status, out, _ = pobrl("--words", "16", stdin=text)
    assert status == 0 and out and long not in out
    status, out, err = pobrl("--words", "5", stdin=text)
    assert (status, out) == (1, "") and "nothing fits" in err


@pytest.mark.parametrize("flags", [[], ["--unedited"]])
def test_a_file_given_twice_repeats_no_sentence(pobrl, flags):
    lines = pobrl("news/0.txt", "news/0.txt", "--words", "300", *flags)[1].splitlines()
    assert lines and len(lines) == len(set(lines))


def test_files_that_open_alike_give_that_sentence_once(pobrl):
    opening = "A barge struck the Calder Bridge in Port Ellery on Tuesday and closed it."
    for number, article in enumerate(ARTICLES):
        Path(f"news/{number}.txt").write_text(f"{opening}\n\n{article}", "utf-8")
    assert pobrl("news", "--method", "lead", "--unedited")[1].count(opening) == 1
    status, out, _ = pobrl("news", "--words", "400")
    assert status == 0 and out.count(opening) == 1


@pytest.mark.parametrize("ending", ["", " |||||"])
def test_multi_news_markers_make_two_documents(pobrl, ending):
    line = "Mill shut. NEWLINE_CHAR Jobs lost. ||||| Mill sold." + ending
    _, out, _ = pobrl("--method", "lead", "--unedited", "--format", "json", stdin=line)
    found = [(s["document"], s["text"]) for s in json.loads(out)["sentences"]]
    assert found == [(0, "Mill shut."), (0, "Jobs lost."), (1, "Mill sold.")]


def test_a_results_file_replaces_another_only_when_told_and_never_an_input(pobrl):
    Path("out.html").write_text("precious")
    assert pobrl("news", "--format", "html", "-o", "out.html")[0] == 1
    assert Path("out.html").read_text() == "precious"
    assert pobrl("news", "--format", "html", "-o", "out.html", "--overwrite") == (0, "", "")
    assert "Calder Bridge" in Path("out.html").read_text("utf-8")
    assert pobrl("news", "-o", "news/0.txt", "--overwrite")[0] == 1
    assert Path("news/0.txt").read_text("utf-8") == ARTICLES[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("news --words 0", "--words"),
        ("news --words -1", "--words"),
        ("news --sentences many", "--sentences"),
        ("news --lam nan", "--lam"),
        ("news --method best", "no method named 'best'"),
        ("news --model nowhere", "nowhere"),
        ("news --model news", "news"),
        ("news --resume", "goes with --batch"),
        ("news -o news --overwrite", "is a folder"),
        ("news -o news/0.txt/out.txt", "0.txt"),
        ("news nwes\x1b[2J", "no such file or folder: 'nwes\\u001b[2J'"),
        ("", "standard input has no text"),
        ("--batch sample", "-o OUT.jsonl"),
        ("--batch smaple -o out.jsonl", "the corpora are sample"),
        ("--batch news -o out.jsonl", "no file ending in .jsonl"),
        ("--batch sample --split tset -o out.jsonl", "no split 'tset'"),
        ("--batch sample --format html -o out.jsonl", "JSON lines"),
    ],
)
def test_a_mistake_gives_one_line_and_a_failure(pobrl, arguments, cause):
    status, out, err = pobrl(*arguments.split())
    assert status != 0 and out == "" and not Path("out.jsonl").exists()
    assert err.count("\n") == 1 and cause in err


def test_help_needs_no_heavy_import_and_no_utf8_locale():
    command = [sys.executable, "-X", "importtime", "-m", "pobrl"]
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    for arguments in (["--help"], ["evaluate", "--help"]):
        run = subprocess.run(command + arguments, capture_output=True, env=ascii_only, check=True)
        imported = {line.split("|")[-1].strip() for line in run.stderr.decode().splitlines()}
        assert b"usage: pobrl" in run.stdout
        assert "argparse" in imported and not imported & {"torch", "numba", "transformers"}


def test_paths_may_follow_options_and_a_dash_is_standard_output(pobrl):
    expected = pobrl("news/0.txt", "news/1.txt", "--words", "60")
    assert pobrl("news/0.txt", "--words", "60", "news/1.txt", "-o", "-") == expected
    assert expected[0] == 0 and not Path("-").exists()
    assert "unrecognized arguments: --wrds" in pobrl("news", "--wrds", "60")[2]


def test_the_model_in_use_is_not_overwritten(pobrl):
    manifest = Path(shutil.copytree(PRETRAINED, "model"), "model.json")
    for source in ["news"], ["--batch", "sample"]:
        status, _, err = pobrl(*source, "--model", "model", "-o", str(manifest), "--overwrite")
        assert status == 1 and "part of the input" in err
    assert manifest.read_bytes() == (PRETRAINED / "model.json").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/stdin")
def test_a_file_on_standard_input_is_not_overwritten():
    command = [sys.executable, "-m", "pobrl", "summarize", "-o", "news/0.txt", "--overwrite"]
    with Path("news/0.txt").open() as article:
        done = subprocess.run(command, stdin=article, capture_output=True, text=True, check=False)
    assert "part of the input" in done.stderr
    assert Path("news/0.txt").read_text("utf-8") == ARTICLES[0]


@pytest.mark.parametrize("source", ["news", "news/latin.txt"])
def test_an_input_that_could_not_be_read_is_not_overwritten(pobrl, source):
    Path("news/latin.txt").write_bytes(content := b"The caf\xe9 shut.")
    status, _, err = pobrl("news/0.txt", source, "-o", "news/latin.txt", "--overwrite")
    assert status == 1 and "part of the input" in err
    assert Path("news/latin.txt").read_bytes() == content


@pytest.mark.parametrize("edited", [[], ["--unedited"]])
@pytest.mark.parametrize("format, name", [("text", "txt"), ("markdown", "md"), ("html", "html")])
def test_a_summary_saved_among_its_sources_is_not_one_of_them(pobrl, format, name, edited):
    before = pobrl("news", "--format", "json")[1]
    save = "news", *edited, "--format", format, "-o", f"news/summary.{name}"
    assert pobrl(*save) == (0, "", "")
    _, after, err = pobrl("news", "--format", "json")
    assert after == before and "saved summary" in err
    assert "exists" in pobrl(*save)[2] and pobrl(*save, "--overwrite")[0] == 0


def test_a_file_of_lines_with_one_of_its_own_is_a_source(pobrl):
    Path("news/mine.txt").write_text(
        pobrl("news")[1] + "Nobody has asked the ferry crews.", "utf-8"
    )
    assert json.loads(pobrl("news", "--format", "json")[1])["sources"][-1].endswith("mine.txt")
    assert "part of the input" in pobrl("news", "-o", "news/mine.txt", "--overwrite")[2]


def test_a_summary_with_notes_under_it_is_not_overwritten(pobrl):
    save = "news", "--format", "markdown", "-o", "news/summary.md"
    pobrl(*save)
    with Path("news/summary.md").open("a") as file:
        file.write("\nCall the harbour master.\n")
    assert "part of the input" in pobrl(*save, "--overwrite")[2]


def test_the_same_sentences_under_a_label_are_a_source(pobrl):
    classes = ["The yoga class is on Monday at six.", "The chess club meets on Friday."]
    Path("times.txt").write_text("\n\n".join([*classes, "The hall shuts at nine on all days."]))
    Path("changes.txt").write_text("\n".join(f"CANCELLED - {line}" for line in classes))
    assert "left out" not in pobrl("times.txt", "changes.txt")[2]
