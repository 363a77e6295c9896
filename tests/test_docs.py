"""The manual's snippets run, and its links lead somewhere."""

import importlib
import re
import shlex
from pathlib import Path

import pytest

from pobrl.cli import build_parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "pobrl/pretrained/README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    pattern = rf"(<!-- needs: .*? -->\n+)?^```(?:{language})\n(.*?)^```"
    return re.findall(pattern, page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@each_page
def test_python_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for needs, source in blocks(page, "python"):
        code = compile(source, page.name, "exec")
        if not needs:
            exec(code, namespace)


@each_page
def test_commands_are_ones_that_pobrl_takes(page):
    for _, source in blocks(page, "sh|bash|console"):
        for line in source.replace("\\\n", " ").splitlines():
            if line.startswith("pobrl "):
                arguments = shlex.split(re.split(r" [<>|] ", line)[0], comments=True)[1:]
                build_parser().parse_args(arguments)


@each_page
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("script", sorted(path.stem for path in ROOT.glob("benchmarks/*.py")))
def test_a_benchmark_loads_and_says_what_it_does(script, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    for peer in "summa", "rouge_metric":
        pytest.importorskip(peer, reason="the benchmarks need the dev extra")
    assert importlib.import_module(f"benchmarks.{script}").__doc__
