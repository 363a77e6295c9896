import copy

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

import pobrl
from agents import CoveragePointerPolicy, MaskableA2C, RougeCallback, SB3VecEnv, warm_start
from agents.coverage.labels import label
from agents.coverage.layers import RowConvolution
from agents.coverage.ngrams import Counted
from agents.coverage.pointer import CoveragePointer
from agents.state import State
from summ_env import Cluster, encode, load_encoded, rollout
from summ_env.mdp import Episodes

ID = "summ_env:PoBRL-Sample-v0"
TINY = {"embedding": 8, "width": 16, "layers": 1, "phrases": 64}
FILLER = "wind rain road town farm mill ship coal bank hill lake wood".split()  # noqa: SIM905


def toy_clusters(count, seed):
    """The reference is the one sentence that has the word "urgent"."""
    random = np.random.default_rng(seed)
    for i in range(count):
        words = random.permutation(FILLER).reshape(4, 3).tolist()
        key = random.integers(4)
        lines = [f"{'Urgent' if j == key else 'Minor'} {' '.join(w)}." for j, w in enumerate(words)]
        yield Cluster(str(i), (" ".join(lines),), (lines[key],))


def first_pick_accuracy(agent):
    corpus = encode(toy_clusters(40, seed=1))
    picks = rollout(agent, corpus)
    return np.mean([corpus.texts(i)[p[0]].startswith("Urgent") for i, p in enumerate(picks)])


def test_the_warm_start_learns_what_chance_fails():
    torch.manual_seed(0)
    network = CoveragePointer(**TINY)
    assert first_pick_accuracy(network) < 0.6
    warm_start(network, list(toy_clusters(400, seed=0)), epochs=3, batch_size=8, learning_rate=1e-2)
    assert first_pick_accuracy(network) > 0.9


@pytest.mark.parametrize("learner", [MaskableA2C, MaskablePPO])
def test_learners_train_the_whole_network_and_reload_it(learner, tmp_path):
    env = gym.make(ID)
    model = learner(CoveragePointerPolicy, env, n_steps=64, policy_kwargs=TINY, seed=0)
    before = copy.deepcopy(model.policy.state_dict())
    model.learn(64)
    after = model.policy.state_dict()
    for part in "close.embedding.weight", "correction.2.weight", "critic.2.weight":
        (name,) = [name for name in after if name.endswith(part)]
        assert after[name].isfinite().all()
        assert not torch.equal(before[name], after[name])
    model.save(tmp_path / "model")
    corpus = load_encoded("sample", "test")
    assert rollout(learner.load(tmp_path / "model"), corpus) == rollout(model, corpus)


def test_a2c_makes_one_update_a_rollout():
    env = SB3VecEnv(gym.make_vec(ID, 4))
    model = MaskableA2C(CoveragePointerPolicy, env, n_steps=32, policy_kwargs=TINY).learn(256)
    assert {int(state["step"]) for state in model.policy.optimizer.state.values()} == {2}


def test_the_callback_keeps_the_best_model(tmp_path):
    callback = RougeCallback("sample", every=64, save_path=tmp_path / "best")
    model = MaskableA2C(CoveragePointerPolicy, gym.make(ID), 0.1, policy_kwargs=TINY, seed=2)
    model.learn(192, callback=callback)
    scores = [entry["rouge1"] + entry["rouge2"] for entry in callback.history]
    assert scores[-1] < max(scores)
    callback.validate()
    assert callback.history[-1]["rouge1"] + callback.history[-1]["rouge2"] == max(scores)
    assert rollout(MaskableA2C.load(tmp_path / "best"), callback.corpus) == rollout(
        model, callback.corpus
    )


def test_no_masked_action_is_picked_when_no_mask_is_passed():
    env = Monitor(gym.make(ID, max_sentences=1500))
    model = MaskableA2C(CoveragePointerPolicy, env, n_steps=8, policy_kwargs=TINY).learn(8)
    invalid = []
    evaluate_policy(
        model,
        env,
        2,
        False,
        callback=lambda step, _: invalid.append(step["info"]["invalid_action"]),
    )
    assert invalid
    assert not any(invalid)


def test_cartpole_is_refused_by_naming_the_missing_keys():
    with pytest.raises(ValueError, match=r"lack the keys tokens, .*action_mask"):
        MaskableA2C(CoveragePointerPolicy, gym.make("CartPole-v1"))


def test_odd_clusters_keep_logits_and_gradients_finite():
    texts = "Rain.", "... !!!", "Rain fell. " * 900, "word " * 3000
    corpus = encode(Cluster(str(i), (text,), ("",)) for i, text in enumerate(texts))
    network = CoveragePointer(**TINY)
    opinion = network(State.of(Episodes(corpus).observe()))
    (opinion.logits.sum() + opinion.q.sum()).backward()
    assert all(part.isfinite().all() for part in opinion)
    assert all(w.grad.isfinite().all() for w in network.parameters() if w.grad is not None)


def test_scores_do_not_depend_on_the_batch():
    sample = load_encoded("sample", "train")
    long = Cluster("long", sum((sample.cluster(i).documents for i in range(4)), ()))
    corpus = encode([sample.cluster(5), long, Cluster("empty", ()), sample.cluster(6)])
    together = pobrl.load_model().weigh(Episodes(corpus).observe()).score
    for row in 0, 1, 3:
        alone = pobrl.load_model().weigh(Episodes(corpus.take([row])).observe()).score[0, :-1]
        np.testing.assert_allclose(together[row, : len(alone)], alone, atol=1e-5)


def test_a_cluster_is_read_once_until_the_weights_change():
    network, corpus, reads = CoveragePointer(**TINY), load_encoded("sample", "test"), []
    network.encoder.register_forward_hook(lambda _, __, encodings: reads.append(len(encodings)))
    rollout(network, corpus.take([0, 1, 0]))
    assert reads == [2]
    warm_start(network, corpus)
    rollout(network, corpus.take([0, 1, 0]))
    assert reads == [2, 2]


def test_redundancy_is_the_part_of_importance_that_the_summary_has():
    text = (
        "The Orrin bridge closed on Monday. On Monday the Orrin bridge closed. Buses use ferries."
    )
    episodes, agent = (
        Episodes(encode([Cluster("a", (text,))])),
        pobrl.load_model(stage="warm-start"),
    )
    assert not agent.weigh(episodes.observe()).redundancy.any()
    episodes.step([0])
    redundancy = agent.weigh(episodes.observe()).redundancy[0]
    assert redundancy[1] > 0
    assert redundancy[2] == redundancy[3] == 0


def test_labels_count_uses_and_average_over_references():
    corpus = encode([Cluster("a", ("Rain rain fell.",), ("Rain and rain fell.", "Rain. Fell."))])
    counted = Counted(corpus.source)
    labels = label(counted, corpus.references)
    rain, _, fell = counted.unigrams.of_token
    rain_rain, rain_fell, last = counted.bigrams.of_token + 2
    assert labels.matched[[rain, fell, rain_rain, rain_fell], :2, 0].tolist() == [
        [1, 0.5], [1, 0], [0, 0], [0.5, 0]
    ]  # fmt: skip
    assert labels.possible[[rain, fell, last]].sum(1).tolist() == [2, 1, 0]
    assert labels.length.tolist() == [3]


def test_the_second_label_is_for_the_opening_of_the_reference():
    corpus = encode(
        [Cluster("a", ("Rain fell.",), ("Rain came. " + "It went on. " * 30 + "It fell.",))]
    )
    counted = Counted(corpus.source)
    matched = label(counted, corpus.references).matched
    assert matched[counted.unigrams.of_token, 0].tolist() == [[1, 1], [1, 0]]


def test_the_last_of_many_sentences_can_be_picked():
    news = "The flood destroyed the harbour bridge and forced officials to evacuate the town."
    topic = news.lower().strip(".").split()
    filler = " ".join(f"Item a{i} b{i} mentions {topic[i % 13]} c{i}." for i in range(10_000))
    (picks,) = rollout(pobrl.load_model(), encode([Cluster("a", (f"{filler} {news}",))]))
    assert 10_000 in picks


def test_a_thousand_files_still_get_a_short_summary():
    random = np.random.default_rng(0)
    words = " ".join(load_encoded("sample", "train").texts(0)).lower().replace(".", "").split()
    files = [f"Name{i} {' '.join(random.choice(words, 18))}." for i in range(1000)]
    agent = pobrl.load_model()
    agent = agent.with_settings(lam=0.9)  # keen to go on
    corpus = encode([Cluster("a", tuple(files))])
    assert 10 < len(rollout(agent, corpus)[0]) < 60
    assert len(rollout(agent, corpus, words=1900)[0]) > 60


def test_the_convolution_s_own_gradient_is_right():
    convolve = RowConvolution(3, 2, (-2, 0, 1)).double()
    rows, onto = (torch.randn(6, width, dtype=torch.double, requires_grad=True) for width in (3, 2))
    inputs = rows, onto, convolve.weight
    assert torch.autograd.gradcheck(lambda rows, onto, _: convolve(rows, onto.clone()), inputs)


def test_the_briefer_changes_only_long_clusters_under_a_word_limit():
    sample = load_encoded("sample", "train")
    long = Cluster("long", sum((sample.cluster(i).documents for i in range(4)), ()))
    corpus, shipped, plain = encode([sample.cluster(0), long]), *map(pobrl.load_model, [None] * 2)
    plain.importance.encoder.renew_briefer(0)

    def differ(words):
        observation = Episodes(corpus, words=words).observe()
        return (shipped.weigh(observation).score != plain.weigh(observation).score).any(1).tolist()

    assert differ(None) == [False, False]
    assert differ(100) == [False, True]
