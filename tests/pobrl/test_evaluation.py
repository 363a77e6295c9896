import json
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer
from sb3_contrib import MaskablePPO
from scipy import stats
from stable_baselines3 import PPO

import pobrl
import summ_env
from pobrl.evaluation.bootstrap import estimate, paired_test
from pobrl.evaluation.redundancy import rouge_l_redundancy
from summ_env import Cluster, InputError
from summ_env.rouge import summary_sentences

CLUSTERS = [
    Cluster("a", ("Snow came. Schools shut.", "Buses ran late."), ("Snow came. Buses ran late.",)),
    Cluster("b", ("Prices rose. Wages did not.",), ("Prices rose.",)),
    Cluster("c", (), ("No text reached us.",)),
]
make_env = partial(gym.make, "summ_env:PoBRL-Sample-v0", split="test")


class LastSentence:
    """The least that an agent can be: ``predict`` on a batch, and no masks."""

    def predict(self, observation, state=None, episode_start=None, deterministic=True):
        stop = observation["action_mask"].shape[1] - 1
        last = np.count_nonzero(observation["sentence_tokens"], axis=1) - 1
        return np.where(observation["picks"][:, 0] < 0, last, stop), None


def test_scores_are_rouge_scores_of_the_summaries():
    results = pobrl.evaluate("sample", ["lead", "mmr"], words=80, tokenizer="rouge-score")
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL", "rougeLsum"], use_stemmer=True)
    references = {c.id: c.summaries[0] for c in summ_env.read_corpus("sample", "test")}
    records = list(results.records())
    assert len(records) == 9
    for record in records:
        reference = "\n".join(summary_sentences(references[record["id"]]))
        for metric, score in scorer.score(reference, record["summary"]).items():
            ours = [record[metric + part] for part in ("_precision", "_recall", "")]
            assert ours == pytest.approx([100 * x for x in score])
        assert 0 < record["words"] == len(record["summary"].split()) <= 80
    assert list(results.rows) == ["lead", "mmr", "oracle"]
    assert results["oracle"]["rouge1"].mean > results["mmr"]["rouge1"].mean


def test_a_users_agent_shares_the_table_and_a_cluster_with_no_text_scores_zero():
    results = pobrl.evaluate(CLUSTERS, [LastSentence(), "lead-1"])
    assert results.rows["LastSentence"].summaries == ["Buses ran late.", "Wages did not.", ""]
    assert results.rows["lead-1"].values["rouge1"].tolist() == [100, 100, 0]
    assert results["lead-1"]["words"].mean == pytest.approx(7 / 3)


def test_more_clusters_than_one_chunk_keep_their_order():
    many = [Cluster(str(i), (f"Gate g{i} opened.",), (f"Gate g{i} opened.",)) for i in range(300)]
    outputs = {"copy": {cluster.id: cluster.summaries[0] for cluster in reversed(many)}}
    results = pobrl.evaluate(many, "lead", outputs=outputs)
    assert all((row.values["rouge2"] == 100).all() for row in results.rows.values())
    assert len(pobrl.evaluate(many, "lead", limit=7).ids) == 7


def played(model, env, masks):
    summaries = []
    for index in range(3):
        observation, info = env.reset(options={"index": index})
        done = False
        while not done:
            options = {"action_masks": info["action_mask"].astype(bool)} if masks else {}
            action, _ = model.predict(observation, deterministic=True, **options)
            observation, _, done, _, info = env.step(action)
        summaries.append(100 * info["rouge1"])
    return summaries


@pytest.mark.parametrize("learner", [MaskablePPO, PPO])
def test_a_stock_model_scores_as_it_does_in_its_env(learner):
    env = summ_env.SentenceFeatures(make_env(words=60, max_sentences=12))
    model = learner("MlpPolicy", env, seed=2, device="cpu")
    row = pobrl.evaluate("sample", {"ppo": model}, words=60).rows["ppo"]
    assert row.values["rouge1"].tolist() == pytest.approx(played(model, env, learner is not PPO))


def test_an_agent_can_bring_its_own_wrappers():
    def wrapped(**settings):
        env = gym.wrappers.FilterObservation(make_env(**settings), ["sentence_words", "picks"])
        return gym.wrappers.FlattenObservation(env)

    model = MaskablePPO("MlpPolicy", wrapped(), seed=0, device="cpu")
    row = pobrl.evaluate("sample", [(model, wrapped)], words=60).rows["MaskablePPO"]
    assert row.values["rouge1"].tolist() == pytest.approx(played(model, wrapped(words=60), True))
    assert row.values["rouge1"].min() > 0
    with pytest.raises(InputError, match="pass its arguments"):
        pobrl.evaluate("sample", [(model, lambda **_: wrapped())])


@pytest.mark.parametrize("words", [None, 70])
def test_rows_are_what_summarize_prints(words):
    rows = pobrl.evaluate("sample", "pobrl", lam=[0.5, "adaptive"], edited=True, words=words).rows
    documents = next(summ_env.read_corpus("sample", "test")).documents
    for lam in (0.5, "adaptive"):
        for edited, ending in ((False, ""), (True, " edited")):
            summary = pobrl.summarize(documents, words, lam=lam, edited=edited)
            assert rows[f"pobrl lam={lam}{ending}"].summaries[0] == str(summary)


def test_duc_protocol_cuts_both_sides_and_adds_su4():
    words = [f"w{i}" for i in range(150)]
    cluster = Cluster("d1", ("Snow came.",), (" ".join(words), " ".join(words[:100] + ["x"] * 9)))
    outputs = {"long": [" ".join(words[:120])]}
    row = pobrl.evaluate([cluster], [], outputs=outputs, duc=True)["long"]
    assert (row["rougeSU4"].mean, row["rouge1"].mean, row["words"].mean) == (100, 100, 100)
    row = pobrl.evaluate([cluster], [], outputs=outputs, words=100)["long"]
    assert "rougeSU4" not in row
    assert row["rouge1_recall"].mean == pytest.approx(100 * 200 / 259)


def test_clusters_with_no_reference_are_left_out_aloud(caplog):
    clusters = [Cluster("bare", ("Snow came.",)), CLUSTERS[1]]
    results = pobrl.evaluate(clusters, "lead", outputs={"mine": ["Snow came.", "Prices rose."]})
    assert results.ids == ["b"]
    assert results["mine"]["rouge1"].mean == 100
    assert "left out 1 cluster with no reference, the first being 'bare'" in caplog.text
    with pytest.raises(InputError, match="no reference summaries"):
        pobrl.evaluate(clusters[:1], "lead")


@pytest.mark.parametrize(
    "options, message",
    [
        ({"methods": ["lead", "lead"]}, "two rows are named 'lead'"),
        ({"methods": [], "oracle": False}, "nothing to score"),
        ({"methods": [42]}, "an agent with predict"),
        ({"methods": "lead", "lam": 0.5}, "no method here takes λ"),
        ({"methods": "lead", "model": "runs/a"}, "no method here takes a model"),
        ({"methods": "lead", "compare": [("lead", "mmr")]}, "no row named 'mmr'"),
        ({"methods": "lead", "words": 0}, "words must be"),
        ({"methods": "lead", "limit": -1}, "limit must be"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        pobrl.evaluate(CLUSTERS, **options)


def test_intervals_agree_with_theory():
    values = np.random.default_rng(1).normal(45, 8, (1, 900))
    (found,) = estimate(values)
    assert found.mean == pytest.approx(values.mean())
    assert found.margin == pytest.approx(1.96 * stats.sem(values[0]), rel=0.08)


def test_the_paired_test_agrees_with_a_paired_t_test():
    random = np.random.default_rng(2)
    base = random.normal(45, 8, 900)  # far noisier than any of the differences
    shifted = base + random.normal([[0], [0.05], [0.3]], 1, (3, 900))
    found = paired_test(shifted, np.tile(base, (3, 1)))
    expected = stats.ttest_rel(shifted, np.tile(base, (3, 1)), axis=1).pvalue
    assert [test.p for test in found] == pytest.approx(expected, abs=0.03)
    assert found[2].low > 0
    assert paired_test(base[None], base[None]) == [(0, 0, 0, 1)]
    assert paired_test(np.array([[9.0]]), np.array([[1.0]]))[0].p == 1
    assert paired_test(np.array([[9.0, 8, 9]]), np.ones((1, 3)))[0].p == 0.25


def test_scores_by_number_of_documents():
    groups = pobrl.evaluate([*CLUSTERS, CLUSTERS[1]], "lead-1").by_documents()
    means = {size: (count, rows["lead-1"].mean) for size, (count, rows) in groups.items()}
    assert means == {"0": (1, 0), "1": (2, 100), "2": (1, 100)}


def test_redundancy_is_the_likeness_to_the_closest_sentence():
    sentences = ["Snow shut the schools.", "Snow shut the roads.", "Prices rose."]
    assert rouge_l_redundancy(sentences) == pytest.approx((75 + 75 + 0) / 3)
    assert rouge_l_redundancy(sentences[:1]) == rouge_l_redundancy([]) == 0


def test_export_never_replaces_a_file_unasked(tmp_path):
    results, path = pobrl.evaluate(CLUSTERS, "lead"), tmp_path / "scores.jsonl"
    results.export(path)
    assert list(map(json.loads, path.read_text().splitlines())) == list(results.records())
    with pytest.raises(InputError, match="exists"):
        results.export(path)


def test_a_rows_name_stays_text():
    table = str(pobrl.evaluate(CLUSTERS, {"a|b\n<i>\x1b[2J": "lead"}))
    assert "\x1b" not in table
    assert r"| a\|b \<i\>" in table
