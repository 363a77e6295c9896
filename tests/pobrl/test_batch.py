import json
import multiprocessing.connection
import os
import signal
import subprocess
import sys

import pytest

from pobrl import Summarizer
from pobrl.batch import chunks, processes, summarize_corpus
from pobrl.cli import main
from summ_env.corpora import read_corpus
from summ_env.errors import InputError

FAST = {"method": "lead", "edited": False}


def records(count):
    for number in range(count):
        yield {
            "id": f"r{number}",
            "text": f"Gauge {number} rose at noon. Crews shut gate {number}.",
        }


def results(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_RECORDS", 4)
    return tmp_path / "out.jsonl"


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records(10)))
    return path


def test_each_result_is_that_of_summarize_and_points_into_its_documents(out):
    assert main(["summarize", "--batch", "sample", "-o", str(out), "--words", "60"]) == 0
    for cluster, result in zip(read_corpus("sample", "test"), results(out), strict=True):
        assert result["id"] == cluster.id
        assert result["summary"] == str(Summarizer(words=60)(cluster.documents))
        for sentence in result["sentences"]:
            source = cluster.documents[sentence["document"]][sentence["start"] : sentence["end"]]
            assert source.split() == sentence["text"].split()


@pytest.mark.parametrize("start_method", ["spawn", None])
def test_workers_give_the_same_bytes_as_one_process(out, monkeypatch, start_method):
    monkeypatch.setattr(processes, "START_METHOD", start_method or processes.START_METHOD)
    monkeypatch.setattr(processes, "FEWEST_CHUNKS", 2)
    clusters = list(read_corpus("sample", "train")) * 2
    alone = out.with_name("alone.jsonl")
    summarize_corpus(clusters, alone, jobs=1)
    assert summarize_corpus(clusters, out, jobs=2) == (16, 0)
    assert out.read_bytes() == alone.read_bytes()
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("jobs", [1, 2])
def test_reading_stays_a_bounded_way_ahead_of_writing(out, jobs):
    def watched():
        for number, record in enumerate(records(200)):
            assert number - (len(results(out)) if out.exists() else 0) <= 40
            yield record

    assert summarize_corpus(watched(), out, jobs=jobs, **FAST) == (200, 0)
    assert [result["id"] for result in results(out)] == [f"r{n}" for n in range(200)]


def test_bad_records_get_entries_and_the_rest_are_done(out, corpus, capsys):
    corpus.write_text(
        '{"id": "a", "text": "The mill shut today.", "summary": 7}\n{"id": \n'
        '{"id": "c", "text": " "}\n{"id": "d", "text": 7}\n{"id": "e", "text": "The dam opened."}'
    )
    command = ["summarize", "--batch", str(corpus), "-o", str(out), "--method", "lead"]
    for flags in ([], ["--resume"]):
        assert main(command + flags) == 1
        assert "3 of 5 records failed" in capsys.readouterr().err
        assert [(r["id"], "error" in r) for r in results(out)] == [
            *[("a", False), ("2", True), ("c", True), ("d", True), ("e", False)]
        ]
    assert "line 2" in results(out)[1]["error"]


def test_a_crash_on_one_record_costs_no_other(out, monkeypatch):
    many = Summarizer.many

    def brittle(self, clusters):
        if any(cluster.id == "r1" for cluster in clusters):
            raise IndexError("unforeseen")
        return many(self, clusters)

    monkeypatch.setattr(Summarizer, "many", brittle)
    assert summarize_corpus(records(4), out, **FAST) == (4, 1)
    assert results(out)[1] == {"id": "r1", "error": "IndexError: unforeseen"}


def test_resume_finishes_whatever_each_file_was_cut_to(out):
    summarize_corpus(records(10), out, jobs=1, **FAST)
    journal = out.with_name(".out.jsonl.journal")
    whole, notes = out.read_bytes(), journal.read_bytes()
    for written in [*range(0, len(whole), 499), len(whole)]:
        for noted in [*range(notes.index(b"\n") + 1, len(notes), 23), len(notes)]:
            out.write_bytes(whole[:written])
            journal.write_bytes(notes[:noted])
            assert summarize_corpus(records(10), out, resume=True, jobs=1, **FAST) == (10, 0)
            assert (out.read_bytes(), journal.read_bytes()) == (whole, notes)


KILLED_JOB = """
import multiprocessing, os, signal, sys
from pobrl.batch import chunks, processes, summarize_corpus
from summ_env.corpora import read_corpus

def until_killed():
    for number, cluster in enumerate(read_corpus(sys.argv[1])):
        if number == 70:
            print(len(multiprocessing.active_children()), flush=True)
            os.kill(os.getpid(), signal.SIGKILL)
        yield cluster

chunks.CHUNK_RECORDS, processes.FEWEST_CHUNKS = 4, 3
summarize_corpus(until_killed(), sys.argv[2], jobs=2, method="lead", edited=False)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends SIGKILL")
def test_after_kill_9_no_worker_lives_on_and_resume_loses_and_doubles_nothing(out, corpus):
    corpus.write_text("".join(json.dumps(record) + "\n" for record in records(100)))
    # Workers share the job's output pipes, so this returns only when all of them have gone.
    job = subprocess.run(
        [sys.executable, "-c", KILLED_JOB, corpus, out], capture_output=True, timeout=300
    )
    assert (job.returncode, job.stdout) == (-signal.SIGKILL, b"2\n")
    assert 0 < len(results(out)) <= 70
    command = ["summarize", "--batch", str(corpus), "--method", "lead", "--unedited", "-o"]
    assert main([*command, str(out), "--resume"]) == 0
    assert main([*command, str(clean := out.with_name("clean.jsonl"))]) == 0
    assert out.read_bytes() == clean.read_bytes()


def test_a_killed_worker_stops_the_job_with_advice(out):
    def with_a_kill():
        for number, record in enumerate(records(400)):
            if number == 200:
                (worker := multiprocessing.active_children()[0]).kill()
                multiprocessing.connection.wait([worker.sentinel])
            yield record

    with pytest.raises(InputError, match=r"worker was killed.*--resume"):
        summarize_corpus(with_a_kill(), out, jobs=2, **FAST)
    assert summarize_corpus(records(400), out, resume=True, **FAST) == (400, 0)


def test_a_job_stopped_by_a_damaged_corpus_goes_on_once_that_is_mended(out, tmp_path):
    rows = "id,text\n" + "".join(f"{r['id']},{r['text']}\n" for r in records(30))
    (corpus := tmp_path / "corpus.csv").write_text(rows.replace("r25,", 'r25,"'))
    with pytest.raises(InputError, match="line 27"):
        summarize_corpus(corpus, out, jobs=1, **FAST)
    assert len(results(out)) == 24
    corpus.write_text(rows)
    assert summarize_corpus(corpus, out, resume=True, **FAST) == (30, 0)


def test_resume_refuses_another_job_and_leaves_the_results_alone(out):
    summarize_corpus(records(10), out, **FAST)
    whole = out.read_bytes()
    changed = [{**record, "text": "Nothing happened."} for record in records(10)]
    for data, options, cause in [
        (records(10), {"words": 9}, "made with words None, not 9"),
        (changed, {}, "another corpus"),
        (records(8), {}, "another corpus"),
    ]:
        with pytest.raises(InputError, match=cause):
            summarize_corpus(data, out, resume=True, **FAST, **options)
        assert out.read_bytes() == whole
    out.write_bytes(whole.replace(b"noon", b"dusk"))
    with pytest.raises(InputError, match="edited"):
        summarize_corpus(records(10), out, resume=True, **FAST)


def test_nothing_is_overwritten_unless_told_and_never_the_corpus(out, corpus):
    out.write_text("precious")
    out.with_name("empty.csv").touch()
    before = corpus.read_bytes()
    for data, path, flags in [
        (corpus, out, {}),
        (corpus, out, {"resume": True}),
        (corpus, corpus, {"overwrite": True}),
        (corpus.with_name("missing.jsonl"), out, {"overwrite": True}),
        (out.with_name("empty.csv"), out, {"overwrite": True}),
    ]:
        with pytest.raises(InputError):
            summarize_corpus(data, path, **flags, **FAST)
        assert (out.read_text(), corpus.read_bytes()) == ("precious", before)
    assert summarize_corpus(corpus, out, overwrite=True, **FAST) == (10, 0)


def test_two_jobs_cannot_share_a_results_file(out):
    def meddling():
        yield from records(5)
        with pytest.raises(InputError, match="another job"):
            summarize_corpus(records(1), out, overwrite=True, **FAST)

    assert summarize_corpus(meddling(), out, **FAST) == (5, 0)


def test_no_split_of_the_corpus_is_overwritten(corpus):
    text = corpus.read_text()
    corpus.with_name("test.jsonl").write_text(text)
    train = corpus.rename(corpus.with_name("train.jsonl"))
    with pytest.raises(InputError, match="part of the input"):
        summarize_corpus(train.parent, train, overwrite=True, **FAST)
    assert train.read_text() == text


def test_results_are_not_written_under_a_name_that_promises_compression(corpus, out):
    with pytest.raises(InputError, match="plain file"):
        summarize_corpus(corpus, out.with_suffix(".jsonl.gz"), **FAST)
