import json
from dataclasses import replace

import pytest
import torch

from pobrl.longdoc import Decoding, LongSummarizer, Recipe, Schedule, evaluate, train
from pobrl.longdoc.abstractor import Abstractor
from pobrl.longdoc.compression import compress, source_text
from pobrl.longdoc.extractors import Extractor
from pobrl.longdoc.rewriting import whole_sentences
from pobrl.longdoc.splits import split_pairs
from summ_env.cluster import Cluster
from summ_env.corpora import read_corpus
from summ_env.errors import InputError

QUICK = Schedule(epochs=4, learning_rate=2e-2, batch_size=8, warmup=0.1, max_grad_norm=1.0)


@pytest.fixture(scope="module")
def abstractor(models):
    return Abstractor(models["abstractor"])


@pytest.fixture(scope="module")
def trained(models, pairs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    recipe = Recipe(
        extractor="classifier",
        score="bleu",
        classifier=models["similarity"],
        classifier_schedule=QUICK,
        abstractor=models["abstractor"],
        fine_tune_abstractor=True,
        abstractor_schedule=QUICK,
    )
    train(pairs, folder, recipe)
    return folder


def test_one_file_is_split_by_document(pairs):
    splits = split_pairs([*pairs, replace(pairs[0], id="again"), Cluster("blank", ("Text.",))])
    assert [len(part) for part in splits] == [6, 2, 2]
    assert sorted(pair.id for part in splits for pair in part) == [pair.id for pair in pairs]
    with pytest.raises(InputError, match="too few"):
        split_pairs(pairs[:2])


def test_a_corpus_keeps_its_own_splits():
    splits = split_pairs("sample")._asdict()
    assert splits == {name: list(read_corpus("sample", name)) for name in splits}


def test_training_teaches_the_classifier_and_the_abstractor(trained, pairs):
    summarizer = LongSummarizer(trained)
    record = summarizer.manifest.training
    assert record["test_accuracy"] > 0.9
    assert min(record["abstractor_losses"]) < record["abstractor_losses"][0]
    assert summarizer.abstractor.checkpoint.name == str(trained / "abstractor")
    assert {path.suffix for path in trained.rglob("*.*")} == {".json", ".safetensors"}
    document = pairs[0].documents[0]
    extract = summarizer.extract(document, words=30)
    assert min(s.start for s in extract.sentences) > document.rindex("docket")


def test_evaluation_leaves_out_what_the_model_learned_from(trained, pairs):
    results = evaluate(pairs, LongSummarizer(trained), ["lead"], extract_only=True)
    assert sorted(results.ids) == sorted(pair.id for pair in split_pairs(pairs).test)
    assert results.compare("trained classifier", "lead")["rouge1"].mean > 30
    with pytest.raises(InputError, match="learned from them all"):
        evaluate(split_pairs(pairs).train, LongSummarizer(trained))


def test_fine_tuning_stops_early_and_keeps_the_best_epoch(models):
    abstractor = Abstractor(models["abstractor"])
    learn, unlike = [("court", "equal protection")], [("court", "docket page table index")]
    losses = abstractor.fine_tune(learn, unlike, replace(QUICK, epochs=50, warmup=0, patience=3))
    assert len(losses) == losses.index(min(losses)) + 4 < 50
    still = replace(QUICK, epochs=1, learning_rate=1e-12)
    assert abstractor.fine_tune(learn, unlike, still) == pytest.approx([min(losses)])


@pytest.mark.parametrize("name", ["pobrl", "lead", "textrank", "random", "classifier"])
def test_compression_nearly_fills_the_token_limit_in_source_order(trained, abstractor, pairs, name):
    extractor = Extractor(trained / "extractor" if name == "classifier" else name)
    plain = " ".join(pair.documents[0] for pair in pairs[:3])
    for document in plain, plain.replace(" page", " p.a.g.e").replace(" equal", " e-q-u-a-l"):
        extract = compress([document], extractor, abstractor)
        tokens = len(abstractor.checkpoint.tokenizer(source_text(extract)).input_ids)
        assert 0.75 * abstractor.token_limit < tokens <= abstractor.token_limit
        starts = [sentence.start for sentence in extract.sentences]
        assert starts == sorted(starts)
        assert all(document[s.start : s.end] == s.text for s in extract.sentences)


def test_a_document_that_fits_is_passed_on_whole(abstractor):
    document = " ".join(
        f"The court holds that the statute burdens applicant {i}." for i in range(6)
    )
    assert source_text(compress([document], Extractor("lead"), abstractor)) == document


@pytest.mark.parametrize("name", ["pobrl", "lead"])
def test_an_extract_is_not_plugged_with_scraps(name):
    holding = "The court holds that the statute burdens applicants."
    assert str(Extractor(name)([f"II\n\n{holding}\n\nId. at 23."], 12)) == holding


def test_nothing_is_cut_off_unnoticed(abstractor):
    data = "Data " + "a-" * 100 + "z."
    extract = compress([f"{data}\n\nThe court holds so."], Extractor("lead"), abstractor)
    assert str(extract) == "The court holds so."
    assert "left out" in extract.notices[0]
    with pytest.raises(InputError, match="no sentence fits"):
        compress([data], Extractor("lead"), abstractor)
    with pytest.raises(InputError, match="reads 64 tokens"):
        abstractor.write([data], Decoding())


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("The dam held. The town was", None, "The dam held."),
        ("The dam held. “It was close.”", None, "The dam held.\n“It was close.”"),
        ("The dam held. The town was spared. Rain fell.", 6, "The dam held."),
        ("The dam held for a week.", 3, "The dam held"),
        ("The dam held.\n\nAt 301, 302, 303, 304, 305, 306.", None, "The dam held."),
        ("", 3, ""),
    ],
)
def test_generated_text_ends_at_a_sentence_within_the_limit(text, words, expected):
    assert whole_sentences(text, words) == expected


def test_a_short_document_is_not_padded_to_the_usual_length(models, pairs, monkeypatch):
    asked = []
    monkeypatch.setattr(Abstractor, "write", lambda _, texts, how: asked.append(how) or texts)
    summarizer = LongSummarizer(extractor="lead", abstractor=models["abstractor"])
    summarizer.rewrite("The court holds that the statute is void.")
    summarizer.rewrite([pair.documents[0] for pair in pairs])
    assert [how.min_tokens for how in asked] == [4, 500]


def test_an_earlier_model_survives_a_refused_or_failed_run(models, pairs, tmp_path):
    train(pairs, tmp_path, Recipe(extractor="textrank"))
    with pytest.raises(InputError, match="--overwrite"):
        train(pairs, tmp_path, Recipe(extractor="lead"))
    broken = Recipe("classifier", score_model=str(tmp_path), classifier=models["similarity"])
    with pytest.raises(InputError, match="cannot load"):
        train(pairs, tmp_path, broken, overwrite=True)
    assert [path.name for path in tmp_path.iterdir()] == ["longdoc.json"]
    assert LongSummarizer(tmp_path).manifest.extractor == "textrank"
    assert train(pairs, tmp_path, Recipe("lead"), overwrite=True).manifest.extractor == "lead"


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 2}, "newer"), ({"format": "other"}, "found other"), ({"words": None}, "words")],
)
def test_a_folder_of_another_kind_or_version_is_refused(trained, tmp_path, change, message):
    content = json.loads((trained / "longdoc.json").read_text()) | change
    (tmp_path / "longdoc.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=message):
        LongSummarizer(tmp_path)


@pytest.mark.parametrize("beside_a_model", [False, True])
def test_overwriting_deletes_no_folder_of_the_users_own(pairs, tmp_path, beside_a_model):
    if beside_a_model:
        train(pairs, tmp_path, Recipe(extractor="lead"))
    (notes := tmp_path / "extractor" / "notes.txt").parent.mkdir()
    notes.write_text("mine")
    with pytest.raises(InputError, match="extractor is not part of a model"):
        train(pairs, tmp_path, overwrite=True)
    assert notes.read_text() == "mine"


@pytest.mark.parametrize("kind", ["Bart", "T5"])
@pytest.mark.parametrize("beams", [1, 4])
def test_writing_gives_what_transformers_own_search_gives(abstractor, pairs, tmp_path, kind, beams):
    import transformers

    config = abstractor.checkpoint.model.config.to_dict() | {"init_std": 0.5}
    if kind == "T5":
        config = {name: config[name] for name in ("vocab_size", "pad_token_id", "eos_token_id")}
        config |= {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 2, "num_heads": 2}
        config |= {"decoder_start_token_id": 1}
    torch.manual_seed(0)
    network = getattr(transformers, f"{kind}ForConditionalGeneration")
    model = network(network.config_class(**config)).eval()
    tokenizer = abstractor.checkpoint.tokenizer
    model.save_pretrained(tmp_path), tokenizer.save_pretrained(tmp_path)
    sources = [pair.documents[0][: 60 * (i + 1)] for i, pair in enumerate(pairs[:3])]
    expected = model.generate(
        **tokenizer(sources, padding=True, return_tensors="pt"),
        num_beams=beams,
        length_penalty=2.0,
        min_new_tokens=20,
        max_new_tokens=30,
        no_repeat_ngram_size=3,
    )
    written = Abstractor(tmp_path).write(sources, Decoding(beams, min_tokens=20, max_tokens=30))
    assert written == tokenizer.batch_decode(expected, skip_special_tokens=True)
    assert len(set(written)) > 1
