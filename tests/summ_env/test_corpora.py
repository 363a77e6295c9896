import bz2
import csv
import gzip
import io
import json
import lzma

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from summ_env import limits
from summ_env.cluster import Cluster
from summ_env.corpora import SPLITS, BadRecord, corpus_files, read_corpus, read_entries
from summ_env.errors import InputError

CLUSTERS = [
    Cluster("mill", ("The mill shut.\nJobs went.", 'A café said "no", twice.'), ("Mill shut.",)),
    Cluster("dam", ("The dam opened; fields flooded.",), ("Dam opened.",)),
]
RECORDS = [{"id": c.id, "documents": c.documents, "summaries": c.summaries} for c in CLUSTERS]
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)
COMPRESSORS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


def table(header=("id", "document", "summary"), cell=" ||||| ".join, **dialect):
    text = io.StringIO()
    rows = [(c.id, cell(c.documents), c.summaries[0]) for c in CLUSTERS]
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows([header, *rows])
    return text.getvalue()


def parquet(records):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), content)
    return content.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("compression", COMPRESSORS)
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.jsonl", JSONL.encode()),
        ("c.json", json.dumps(RECORDS, indent=1).encode()),
        ("c.csv", table().encode()),
        ("c.tsv", table(delimiter="\t").encode()),
        ("c.parquet", parquet(RECORDS)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_format_gives_the_same_clusters(saved, name, content, compression):
    path = saved(name + compression, COMPRESSORS[compression](content))
    assert list(read_corpus(path)) == CLUSTERS


AS_SAVED = {
    "bom-and-crlf.jsonl": "\ufeff" + JSONL.replace("\n", "\r\n"),
    "cr.jsonl": JSONL.replace("\n", "\r"),
    "blank-lines.JSONL": "\n" + JSONL.replace("\n", "\n \n"),
    "list.jsonl": json.dumps(RECORDS, indent=1),
    "lines.json": JSONL,
    "one-line.json": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
    "bom-and-crlf.csv": "\ufeff" + table().replace("\n", "\r\n"),
    "semicolons.csv": "sep=;\n" + table(delimiter=";"),
    "headers.csv": table((" ID", "Documents ", "SUMMARY")),
    "title.csv": "Our clippings,,\n,,\n" + table(),
    "title-like-a-header.csv": "Articles\nSource,Courier\n" + table(),
    "empty-rows.csv": table().replace("\ndam", "\n,,\n\ndam") + ",,\n",
    "header-again.csv": table().replace("\ndam", "\nid,document,summary\ndam"),
    "json-cells.csv": table(cell=json.dumps),
    "python-cells.csv": table(cell=lambda texts: str(list(texts))),
    "numpy-cells.csv": table(cell=lambda texts: str(np.array(texts))),
}


@pytest.mark.parametrize("name", AS_SAVED)
def test_forms_that_people_save_give_the_clean_result(saved, name):
    assert list(read_corpus(saved(name, AS_SAVED[name]))) == CLUSTERS


REFUSED = [
    ("c.csv", table().encode("cp1252"), "line 3: not UTF-8"),
    ("c.csv", table().encode("utf-16"), "line 1: not UTF-8"),
    ("c.csv", "id,words\n1,Rain.\n", "among ['id', 'words']; name the right one with --documents-"),
    ("c.csv", "document,text\na.pdf,Rain.\n", "any of ['document', 'text']"),
    ("c.csv", "text,text\nRain.,Snow.\n", "same name"),
    ("c.csv", "id,text\n1,Rain, then snow.\n", "line 2: the row has 3 cells and the header 2"),
    ("c.csv", "id,text\n1,Rain.\n2\n", "line 3: the row has 1 cells"),
    ("c.csv", 'id,text\n1,"Rain.\n2,Snow.\n', "line 2: a quotation mark"),
    ("c.csv", "id,text\n", "has no records"),
    ("c.csv", "", "has no records"),
    ("c.jsonl", JSONL + '{"text": \n', "line 3: not valid JSON"),
    ("c.jsonl", '{"text": 7}', "'text' should hold text"),
    ("c.jsonl", '"Rain."', "expected a record"),
    ("c.jsonl", "[" * 100_000, "nested too deeply"),
    ("c.json", '[\n{"text": "Rain."},\n', "not valid JSON (Expecting value: line 3"),
    ("c.jsonl.gz", gzip.compress(JSONL.encode())[:-20], "damaged or cut short"),
    ("c.jsonl.xz", JSONL, "damaged or cut short"),
    ("c.parquet", parquet(RECORDS)[:-20], "not a whole Parquet file"),
    ("c.xlsx", "PK", "not a kind of corpus"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSED, ids=[row[2] for row in REFUSED])
def test_a_refusal_names_the_file_and_the_cause(saved, name, content, cause):
    with pytest.raises(InputError) as refusal:
        list(read_corpus(saved(name, content)))
    assert name in str(refusal.value) and cause in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.jsonl", b'{"text": "Rain."}\n{"text": "caf\xe9"}\n{"text": "Snow."}'),
        ("c.jsonl", b'{"text": "Rain."}\n{"text"\n{"text": "Snow."}'),
        ("c.csv", b'text\nRain.\n"No," she said.\nSnow.'),
    ],
)
def test_a_bad_record_spoils_no_other(saved, name, content):
    first, bad, last = read_entries(saved(name, content))
    assert (first, last) == (Cluster("1", ("Rain.",)), Cluster("3", ("Snow.",)))
    assert isinstance(bad, BadRecord) and bad.id == "2"


@pytest.mark.parametrize(
    "record",
    [
        {"document": "Rain. ||||| Snow. |||||", "summary": "– Wet."},
        {"article": ["Rain.", "Snow."], "highlights": "Wet.", "source": "Courier"},
        {"articles": [{"title": "A", "text": "Rain."}, {"text": "Snow."}], "summary": "Wet."},
        {"Doc 1": "Rain.", "Doc 2": "Snow.", "Doc 3": float("nan"), "reference": "Wet."},
        {"texts": np.array(["Rain.", "Snow."]), "summaries": ["Wet.", " "]},
    ],
)
def test_mappings_are_read_by_their_usual_names(record):
    expected = [Cluster("1", ("Rain.", "Snow."), ("Wet.",))]
    assert list(read_corpus(iter([record]))) == expected
    assert list(read_corpus({"train": [record]}, "train")) == expected


def test_other_columns_are_given_by_name(saved):
    path = saved("c.csv", "Week 3\nKey,Morning,Evening,Gist,text\n7,Rain.,Snow.,Wet.,x\n")
    names = {"documents_column": ["evening", "morning"], "summaries_column": "gist"}
    assert list(read_corpus(path, id_column="key", **names)) == [
        Cluster("7", ("Snow.", "Rain."), ("Wet.",))
    ]
    with pytest.raises(InputError, match="no column 'digest'"):
        list(read_corpus(path, summaries_column="digest"))


def test_half_an_emoji_can_be_written_out_again(saved):
    (cluster,) = read_corpus(saved("c.jsonl", r'{"text": "Rain \ud83d fell."}'))
    assert cluster.documents == ("Rain ? fell.",)


@pytest.mark.parametrize("separator", ["|||||", "story_separator_special_tag"])
@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("name", ["val.src", "val.src.cleaned"])
def test_multi_news_lines_keep_their_references(saved, name, separator, closed):
    line = f"Mill shut. NEWLINE_CHAR Jobs lost. {separator} Mill sold. {separator * closed}"
    source = saved(name, f"{line}\n\nDam\ropened.\n\n")
    target = saved("val.tgt", "– Mill.\n– Nothing.\n– Dam.\n")
    assert list(read_corpus(source.parent, "validation")) == [
        Cluster("1", ("Mill shut.\nJobs lost.", "Mill sold."), ("Mill.",)),
        Cluster("2", (), ("Nothing.",)),
        Cluster("3", ("Dam\ropened.",), ("Dam.",)),
    ]
    assert corpus_files(source) == [source, target]


def test_sources_and_targets_must_be_as_many(saved):
    source = saved("test.src", "Rain.\rSnow.\r")
    assert [c.documents for c in read_corpus(source)] == [("Rain.",), ("Snow.",)]
    saved("test.tgt", "Wet.\n")
    with pytest.raises(InputError, match=r"test\.tgt ends at line 1"):
        list(read_corpus(source))


def test_a_folder_of_stories(saved):
    story = saved(
        "a1.story", "Rain fell.\r\n\r\n@highlight\r\n\r\nWet\r\n\r\n@highlight\r\n\r\nCold"
    )
    saved("b2.story", "Snow fell.")
    assert list(read_corpus(story.parent, "train")) == [
        Cluster("a1", ("Rain fell.",), ("Wet\nCold",)),
        Cluster("b2", ("Snow fell.",)),
    ]


def test_duc_in_the_layout_of_nist(saved, tmp_path):
    article = "<DOC>\n<DOCNO> X1 </DOCNO>\n<TEXT>\n{}\n</TEXT>\n</DOC>\n"
    saved("docs/d30001t/APW1.0001", article.format("Mill &AMP; dam \nshut."))
    saved("docs/d30001t/NYT1.0002", article.format("<P>\nJobs lost.\n</P>\n<P>Mill sold.</P>"))
    saved("docs/d30002t/APW1.0003", article.format("Rain fell."))
    saved("models/2/D30001.M.100.T.A", "Mill shut.\n")
    saved("models/2/D30001.M.100.T.B", "Jobs went.\n")
    saved("models/1/D30001.P.10.T.A.APW1.0001", "A headline for another task")
    saved("peers/D30001.M.100.T.65", "A system's summary.")
    assert list(read_corpus(tmp_path)) == [
        Cluster(
            "d30001t",
            ("Mill & dam shut.", "Jobs lost.\n\nMill sold."),
            ("Mill shut.", "Jobs went."),
        ),
        Cluster("d30002t", ("Rain fell.",)),
    ]
    assert len(corpus_files(tmp_path)) == 5
    saved("docs/d30002t/APW1.0003", "<DOC><TEXT>Rain")
    with pytest.raises(InputError, match=r"APW1\.0003: expected an article"):
        list(read_corpus(tmp_path))


def test_a_folder_of_splits(saved, tmp_path):
    saved("train-00001-of-00002.parquet", parquet(RECORDS[1:]))
    saved("train-00000-of-00002.parquet", parquet(RECORDS[:1]))
    saved("dev.jsonl", JSONL)
    assert list(read_corpus(tmp_path, "train")) == CLUSTERS
    assert list(read_corpus(tmp_path, "validation")) == CLUSTERS
    with pytest.raises(InputError, match="no split 'test'; it has validation, train"):
        list(read_corpus(tmp_path))
    saved("val.csv", table())
    with pytest.raises(InputError, match="more than once"):
        list(read_corpus(tmp_path, "validation"))


def test_a_name_wins_over_a_path_but_says_so(saved, tmp_path, monkeypatch, caplog):
    saved("sample/test.jsonl", JSONL)
    monkeypatch.chdir(tmp_path)
    assert next(read_corpus("sample")).id == "harbour-bridge"
    assert "./sample" in caplog.text
    assert list(read_corpus("./sample")) == CLUSTERS


def test_the_sample_has_three_separate_splits_with_references():
    clusters = [cluster for split in SPLITS for cluster in read_corpus("sample", split)]
    assert len({cluster.id for cluster in clusters}) == len(clusters) == 14
    assert all(len(cluster.documents) == 3 and cluster.summaries for cluster in clusters)


def test_limits_hold_for_what_a_file_unpacks_to(saved, monkeypatch):
    path = saved("c.jsonl.gz", gzip.compress(json.dumps({"text": "a" * 5000}).encode()))
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 4999)
    (entry,) = read_entries(path)
    assert "limit of 4,999 characters" in entry.error
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="line 1 is over the limit"):
        list(read_entries(path))


PIECES = [*"\"',;|\t\r\n\\[]{}: \0\ufeffé1", "text", "id", "summary", '"text":', "null", "|||||"]


@settings(max_examples=300)
@given(
    st.sampled_from([".csv", ".json", ".jsonl", ".src", ".story"]),
    st.sampled_from(["", "id,text\n", '{"text": ']),
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
)
def test_any_file_gives_clusters_or_a_refusal(tmp_path_factory, ending, opening, rest):
    path = tmp_path_factory.getbasetemp() / f"fuzzed{ending}"
    path.write_bytes((opening + rest).encode())
    try:
        clusters = list(read_corpus(path))
    except InputError as refusal:
        assert path.name in str(refusal)
    else:
        assert all(isinstance(text, str) for c in clusters for text in c.documents + c.summaries)


@given(
    st.lists(st.text("ab ,;\t\"'\n\\é", max_size=20).map("T{}.".format), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_what_a_csv_writer_wrote_is_read_back(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert list(read_corpus(path)) == [Cluster(str(i), (text,)) for i, text in enumerate(texts)]


@pytest.mark.parametrize(
    "cell",
    [
        '[{"title": "Mill", "text": "It shut."}, {"title": null, "text": "Jobs went."}]',
        "[{'title': 'Mill', 'text': 'It shut.'}, {'title': None, 'text': 'Jobs went.'}]",
        "[{'text': 'It shut.'}\n {'text': 'Jobs went.'}]",
        "[np.str_('It shut.'), np.str_('Jobs went.')]",
        "['It shut.', None, 'Jobs went.', nan]",
    ],
)
def test_a_cell_may_list_records_and_gaps(tmp_path, cell):
    with (path := tmp_path / "c.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["documents"], [cell]])
    assert next(read_corpus(path)).documents == ("It shut.", "Jobs went.")


def test_ids_that_pandas_stored_as_a_range_are_kept(tmp_path):
    index = {"kind": "range", "name": "id", "start": 101, "stop": 105, "step": 2}
    metadata = {"pandas": json.dumps({"index_columns": [index]})}
    table = pyarrow.table({"text": ["It shut.", "Jobs went."]}, metadata=metadata)
    pyarrow.parquet.write_table(table, path := tmp_path / "c.parquet")
    assert [cluster.id for cluster in read_corpus(path)] == ["101", "103"]


def test_whole_columns_are_not_taken_for_one_cluster(saved):
    with pytest.raises(InputError, match="whole columns"):
        list(read_corpus(saved("c.json", '{"id": ["a", "b"], "text": ["Rain.", "Snow."]}')))
