import json
import shutil

import pytest

import summ_env
from pobrl.cli import main
from summ_env.corpora import add_corpus

CLUSTERS = list(summ_env.read_corpus("sample", "test"))
IDS = [cluster.id for cluster in CLUSTERS]
PERFECT = [{"id": cluster.id, "summary": cluster.summaries[0]} for cluster in CLUSTERS]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        assert main(command.split()) == status
        out, err = capsys.readouterr()
        if status:
            assert not out and len(err.splitlines()) == 1
            return err
        return json.loads(out) if "--format json" in command else out

    return run


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_evaluate_prints_a_table_with_the_ceiling_and_a_paired_test(run):
    lines = run("evaluate --data sample --words 90 --compare pobrl lead").splitlines()
    assert lines[0].startswith("sample, 3 clusters, at most 90 words")
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if "|" in line]
    assert cells[0] == ["method", "ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-Lsum", "words"]
    assert [row[0] for row in cells[2:5]] == ["lead", "pobrl", "oracle"]
    assert cells[-1][0] == "pobrl − lead" and " p" in cells[-1][1]


def test_score_reads_three_forms_alike(run, tmp_path):
    (tmp_path / "a.jsonl").write_text(jsonl(reversed(PERFECT)))
    lines = "".join(record["summary"] + "\r\n" for record in PERFECT) + "\r\n"
    (tmp_path / "b.txt").write_bytes(lines.encode("utf-8-sig"))
    (tmp_path / "c").mkdir()
    for record, ending in zip(PERFECT, ["", ".txt", ".mine"], strict=True):
        (tmp_path / "c" / (record["id"] + ending)).write_text(record["summary"], "utf-8")
    result = run("score a.jsonl b.txt c --data sample --compare c oracle --format json")
    assert list(result["rows"]) == ["a.jsonl", "b.txt", "c", "oracle"]
    for name in ("a.jsonl", "b.txt", "c"):
        assert result["rows"][name]["rougeLsum"] == {"mean": 100, "low": 100, "high": 100}
    gap = 100 - result["rows"]["oracle"]["rouge1"]["mean"]
    assert result["comparisons"][0]["differences"]["rouge1"]["mean"] == pytest.approx(gap, abs=1e-3)


def test_batch_output_scores_as_evaluate_does(run):
    run("summarize --batch sample --method mmr --words 80 --unedited -o out.jsonl")
    rows = run("score out.jsonl --data sample --method mmr --words 80 --format json")["rows"]
    assert rows["out.jsonl"] == rows["mmr"]


def test_a_failed_cluster_of_a_batch_scores_zero(run, tmp_path, caplog):
    (tmp_path / "a.jsonl").write_text(jsonl([*PERFECT[:2], {"id": IDS[2], "error": "no text"}]))
    rows = run("score a.jsonl --data sample --format json")["rows"]
    assert rows["a.jsonl"]["rouge1"]["mean"] == pytest.approx(200 / 3, abs=1e-3)
    assert "a.jsonl, line 3" in caplog.text


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.jsonl", jsonl(PERFECT[:2]), f"1 of the 3 clusters, the first being '{IDS[2]}'"),
        ("a.jsonl", jsonl([*PERFECT, PERFECT[0]]), "line 4: a second summary"),
        ("a.jsonl", jsonl([*PERFECT, {"id": 7, "summary": ""}]), "line 4: no cluster has the id"),
        ("a.jsonl", jsonl([{"id": IDS[0], "text": "Snow."}]), "line 1: expected a record"),
        ("a.jsonl", jsonl([*PERFECT[:2], {"id": IDS[2], "summary": None}]), "is not text"),
        ("a.jsonl", jsonl(PERFECT)[:-20], "a.jsonl, line 3"),
        ("a.txt", "Snow came.\nSchools shut.\n", "a.txt has 2 summaries for 3 clusters"),
        ("a.txt", "One.\n\nTwo.\nThree.\n", "a.txt has 4 summaries for 3 clusters"),
        ("a/stray.txt", "Snow came.", "no cluster has the id 'stray'"),
    ],
)
def test_outputs_that_do_not_line_up_are_errors(run, tmp_path, name, content, message):
    (tmp_path / "a").mkdir()
    (tmp_path / name).write_text(content)
    assert message in run(f"score {name.partition('/')[0]} --data sample", status=1)


def test_the_corpus_named_duc_2004_gets_its_protocol(run, tmp_path, monkeypatch):
    monkeypatch.setenv("POBRL_DATA", str(tmp_path / "data"))
    add_corpus("duc-2004", "test", CLUSTERS)
    row = run("evaluate --data duc-2004 --method lead --format json")["rows"]["lead"]
    assert "rougeSU4" in row and 90 < row["words"]["mean"] <= 100
    assert "SU4" not in run("evaluate --data duc-2004 --method lead --no-duc")


@pytest.fixture
def tiny_bert(tmp_path):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "snow", "came", "prices", "rose", "."]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 32}
    config = BertConfig(vocab_size=len(words), num_hidden_layers=1, num_attention_heads=1, **sizes)
    torch.manual_seed(0)
    BertModel(config).save_pretrained(tmp_path / "bert")
    BertTokenizer({word: i for i, word in enumerate(words)}).save_pretrained(tmp_path / "bert")
    return "bert"


def test_both_measures_of_redundancy_notice_a_repeat(run, tmp_path, tiny_bert):
    (tmp_path / "same").write_text("Snow came. Snow came.\n" * 3)
    (tmp_path / "varied").write_text("Snow came. Prices rose.\n" * 3)
    result = run(f"score same varied --data sample --redundancy --bert {tiny_bert} --format json")
    same, varied = (result["rows"][name] for name in ("same", "varied"))
    assert same["redundancy (ROUGE-L)"]["mean"] == 100
    assert same["redundancy (cosine)"]["mean"] == pytest.approx(100, abs=1e-3)
    assert varied["redundancy (ROUGE-L)"]["mean"] == 0
    assert varied["redundancy (cosine)"]["mean"] < 99


def test_analyses_are_drawn_and_no_file_is_replaced_unasked(run, tmp_path):
    command = (
        "evaluate --data sample --limit 2 --method pobrl --sweep --by-documents --redundancy "
        "--plots plots --per-cluster scores.jsonl --format json"
    )
    result = run(command)
    assert len(result["rows"]) == 13
    assert result["rouge1_by_documents"]["3"]["clusters"] == 2
    assert len((tmp_path / "scores.jsonl").read_text().splitlines()) == 26
    drawn = {path.name: path.read_bytes()[:4] for path in (tmp_path / "plots").iterdir()}
    assert drawn == dict.fromkeys(["documents.png", "lambda.png", "redundancy.png"], b"\x89PNG")
    assert "exists" in run(command, status=1)
    shutil.rmtree(tmp_path / "plots")
    assert "scores.jsonl exists" in run(command, status=1)


def test_results_never_replace_the_summaries_being_scored(run, tmp_path):
    (tmp_path / "a.jsonl").write_text(jsonl(PERFECT))
    command = "score a.jsonl --data sample --per-cluster a.jsonl --overwrite"
    assert "part of the input" in run(command, status=1)


def test_demo_shows_a_summary_from_the_articles_and_its_score(run):
    out = run("demo")
    summary = out.partition("source:")[2].partition("Scores")[0]
    sentences = [" ".join(part[2:].split()) for part in summary.split("[")[1:]]
    assert len(sentences) > 2
    assert all(sentence in " ".join(CLUSTERS[0].documents) for sentence in sentences)
    assert "| pobrl " in out and "| oracle " in out


def test_batch_results_score_the_same_under_any_name(run, tmp_path):
    for name in "results.jsonl", "results.txt":
        (tmp_path / name).write_text(jsonl(PERFECT))
        assert "100.00" in run(f"score {name} --data sample")


def test_a_second_model_is_not_dropped_silently(run):
    assert "--model once" in run("evaluate --data sample --model a --model b", 1)


def test_a_file_that_is_read_whole_is_not_said_to_be_a_split(run, tmp_path):
    (tmp_path / "all.jsonl").write_text(jsonl([{"text": "Rain fell.", "summary": "Rain fell."}]))
    table = run("evaluate --data all.jsonl --split validation --method lead")
    assert table.startswith("all.jsonl, 1 cluster")
