import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import pobrl
import summ_env
from summ_env.cluster import Cluster
from summ_env.encoding import encode
from summ_env.errors import InputError
from summ_env.limits import MAX_CHARACTERS

both_ways = pytest.mark.parametrize("edited", [True, False])
LONG = (
    "The regional water authority announced on Monday that the new dam across the upper valley "
    "will open in May, two years late and forty million dollars over the agreed budget."
)
SHORT = "Farmers in the valley welcomed the cheap water. Building work gave jobs to 900 men."


def test_unedited_is_what_the_benchmark_scores(clusters):
    corpus = encode(clusters)
    picks = summ_env.rollout(pobrl.load_model(), corpus)
    for index, summary in enumerate(pobrl.Summarizer(edited=False).many(clusters)):
        assert str(summary).splitlines() == [corpus.texts(index)[s] for s in sorted(picks[index])]


@both_ways
@pytest.mark.parametrize("method", [None, "lead", "mmr", "textrank", "random"])
@pytest.mark.parametrize("words", [60, 100])
def test_the_summary_comes_close_to_the_word_limit(clusters, edited, method, words):
    for summary in pobrl.Summarizer(words, method=method, edited=edited).many(clusters):
        assert 0.75 * words <= len(str(summary).split()) <= words


@both_ways
@pytest.mark.parametrize("count", range(1, 13))
def test_the_summary_has_the_sentences_asked_for(clusters, edited, count):
    for summary in pobrl.Summarizer(sentences=count, edited=edited).many(clusters):
        assert len(summary.sentences) == count


@both_ways
def test_each_sentence_says_where_it_is_from_and_why(clusters, edited):
    documents = clusters[0].documents
    for sentence in pobrl.summarize(documents, lam=0.6, edited=edited).sentences:
        assert documents[sentence.document][sentence.start : sentence.end] == sentence.text
        assert sentence.lam == pytest.approx(0.6)
        assert sentence.importance != sentence.redundancy


@both_ways
def test_a_limit_passes_over_what_does_not_fit(edited):
    documents = [f"{LONG} {SHORT}"]
    assert " ".join(str(pobrl.summarize(documents, words=16, edited=edited)).split()) == SHORT
    with pytest.raises(InputError, match="nothing fits in 5 words: the shortest sentence has 7"):
        pobrl.summarize(documents, words=5, edited=edited)


@both_ways
@pytest.mark.parametrize(
    "text",
    [
        "Snow fell in March.Schools shut for 2.5 days.Times are in notes.txt now.",
        "Dr. Orr stacked wood, e.g. birch, at 7 p.m. on Friday. “It is dry.” The fire caught.",
    ],
)
def test_three_short_sentences_can_all_be_had(edited, text):
    assert len(pobrl.summarize(text, sentences=3, edited=edited).sentences) == 3


@both_ways
def test_text_without_punctuation_is_cut_to_fit(edited):
    words = random.Random(0).choices(LONG.lower().strip(".").replace(",", "").split(), k=700)
    assert 20 <= len(str(pobrl.summarize(" ".join(words), words=40, edited=edited)).split()) <= 40


@both_ways
def test_a_sentence_that_several_files_have_appears_once(edited):
    documents = [f"{LONG} {SHORT}", f"{LONG} Anglers fear for the salmon.", LONG, LONG]
    assert str(pobrl.summarize(documents, words=200, edited=edited)).count(LONG) == 1


@both_ways
def test_the_last_of_many_sentences_can_be_chosen(edited):
    rng = random.Random(0)
    things = ["barley", "cattle", "copper", "cotton", "diesel", "marble", "pepper", "timber"]
    filler = [
        f"Depot {rng.randrange(9999)} shipped {n} crates of {rng.choice(things)} by rail overnight."
        for n in range(3000)
    ]
    last = "Floods closed every depot overnight."
    assert str(pobrl.summarize(" ".join([*filler, last]), words=7, edited=edited)) == last


@both_ways
def test_a_blank_document_is_named(edited):
    with pytest.raises(InputError, match=r"no text to summarize in a\.txt and b\.txt"):
        pobrl.summarize([" \n", "... !!!"], names=["a.txt", "b.txt"], edited=edited)
    summary = pobrl.summarize(["", f"{LONG} {SHORT}"], names=["a.txt", "b.txt"], edited=edited)
    assert summary.notices == ("a.txt has no text",)
    assert {sentence.document for sentence in summary.sentences} == {1}


def test_a_bad_cluster_costs_the_others_nothing(clusters):
    bad = [Cluster("none", ()), Cluster("huge", ("x" * (MAX_CHARACTERS + 1),))]
    first, none, huge, last = pobrl.Summarizer().many([clusters[0], *bad, clusters[1]])
    assert "no documents" in str(none) and isinstance(none, InputError)
    assert "over the limit" in str(huge) and isinstance(huge, InputError)
    for summary, cluster in zip([first, last], clusters, strict=False):
        assert (summary.id, str(summary)) == (cluster.id, str(pobrl.summarize(cluster.documents)))
    assert pobrl.Summarizer().many([]) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"words": 0}, "words must be a whole number of at least 1, not 0"),
        ({"words": -1}, "words must be"),
        ({"sentences": 2.5}, "sentences must be"),
        ({"query": "?"}, "a query must be text with a word in it"),
        ({"query": "dam", "edited": False}, "not unedited picks"),
        ({"method": "oracle"}, "only evaluate"),
        ({"names": ["a", "b"]}, "one for each of 1 documents"),
        ({"model": "no/such/folder"}, "no/such/folder"),
        ({"documents": [b"bytes"]}, r"document 1 must be text \(str\), not bytes"),
        ({"documents": {"a.txt": LONG}}, "names="),
    ],
)
def test_a_mistake_is_explained(options, message):
    with pytest.raises(InputError, match=message):
        pobrl.summarize(**{"documents": [LONG], **options})


def test_a_model_is_read_again_only_when_its_folder_changes(tmp_path):
    model = pobrl.load_model()
    pobrl.save_model(model.with_settings(lam=0.3), tmp_path)
    assert pobrl.Summarizer(model=tmp_path).method is pobrl.Summarizer(model=tmp_path).method
    pobrl.save_model(model.with_settings(lam=0.75), tmp_path, overwrite=True)
    assert pobrl.summarize(LONG, model=tmp_path).sentences[0].lam == 0.75


def test_a_summarizer_can_be_shared_by_threads_and_sent_to_processes(clusters):
    summarizer = pobrl.Summarizer(words=60)
    inputs = [cluster.documents for cluster in clusters] * 5
    expected = [str(summarizer(documents)) for documents in inputs]
    with ThreadPoolExecutor(4) as pool:
        assert list(map(str, pool.map(summarizer, inputs))) == expected
    assert str(pickle.loads(pickle.dumps(summarizer))(inputs[0])) == expected[0]


@pytest.mark.parametrize("limits", [{"sentences": 3}, {"words": 70}, {"words": 70, "sentences": 2}])
def test_unedited_under_a_limit_is_what_evaluate_scores(clusters, limits):
    scored = pobrl.evaluate(clusters, ["pobrl"], oracle=False, **limits).rows["pobrl"].summaries
    assert list(scored) == list(map(str, pobrl.Summarizer(edited=False, **limits).many(clusters)))


def test_a_text_unlike_english_is_not_doubted_away():
    rng = random.Random(0)
    made_up = ["".join(rng.choices("bdgklmnrstaeiou", k=6)) for _ in range(300)]
    text = " ".join(" ".join(rng.sample(made_up, 12)).capitalize() + "." for _ in range(40))
    assert 108 <= len(str(pobrl.summarize(text, words=120)).split()) <= 120
    assert len(pobrl.summarize(text).sentences) > 3


@both_ways
def test_multi_news_markers_are_understood(edited):
    text = "The plant closed. NEWLINE_CHAR Its staff left town. ||||| The plant was sold in May."
    summary = pobrl.summarize([text], words=50, edited=edited, names=["row"])
    assert summary.names == ("row (1)", "row (2)") and not set("_|") & set(str(summary))
    assert all(summary.documents[s.document][s.start : s.end] == s.text for s in summary.sentences)


def test_the_bars_of_a_table_are_no_marker():
    text = f"|||||\n|-|-|-|-|\n\n{LONG}"
    assert pobrl.summarize([text]).documents == (text,)


def test_many_takes_records_too():
    good, bad = pobrl.Summarizer().many([{"id": "a", "text": LONG}, {"title": LONG}])
    assert (good.id, str(good)) == ("a", LONG)
    assert isinstance(bad, InputError) and "record 2" in str(bad)
