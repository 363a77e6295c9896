import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from hypothesis import given, settings
from hypothesis import strategies as st

import summ_env

ID = "PoBRL-Sample-v0"


def assert_same(ours, theirs):
    """Equal throughout. In an info, an entry counts only where its ``_key`` flag is set."""
    if isinstance(theirs, tuple):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    elif isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        for key, value in theirs.items():
            rows = theirs.get(f"_{key}")
            if rows is None or isinstance(value, dict):
                assert_same(ours[key], value)
            else:
                assert_same(tuple(ours[key][rows]), tuple(value[rows]))
    else:
        assert np.array_equal(ours, theirs)


@pytest.mark.parametrize("mode", AutoresetMode)
@settings(max_examples=12)
@given(
    seed=st.integers(0, 999),
    options=st.fixed_dictionaries(
        {
            "reward": st.sampled_from([*summ_env.REWARDS, lambda step: len(step.summary)]),
            "words": st.sampled_from([None, 60]),
            "sentences": st.sampled_from([None, 3]),
            "max_sentences": st.sampled_from([6, 64]),
            "max_tokens": st.sampled_from([100, 640]),
        }
    ),
)
def test_it_matches_single_envs_step_for_step(mode, seed, options):
    options["data"] = summ_env.load_encoded("sample", "train")
    native = gym.make_vec(ID, 3, autoreset_mode=mode, **options)
    singles = gym.make_vec(ID, 3, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(native, summ_env.SummarizationVectorEnv)
    assert native.observation_space == singles.observation_space
    assert_same(native.reset(seed=seed), singles.reset(seed=seed))
    rng = np.random.default_rng(seed)
    for _ in range(25):
        masks = native.action_masks()
        assert_same(tuple(masks), singles.call("action_masks"))
        assert_same(tuple(native.oracle_action()), singles.call("oracle_action"))
        careless = rng.random((3, 1)) < 0.1
        actions = ((masks | careless) * rng.random(masks.shape)).argmax(axis=1)
        outcome = native.step(actions)
        assert_same(outcome, singles.step(actions))
        if mode is AutoresetMode.DISABLED and outcome[2].any():
            assert_same(*(e.reset(options={"reset_mask": outcome[2]}) for e in (native, singles)))


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_vector_features_match_the_single_wrapper(mode):
    native = summ_env.VectorSentenceFeatures(gym.make_vec(ID, 2, autoreset_mode=mode))
    singles = gym.make_vec(ID, 2, "sync", {"autoreset_mode": mode}, [summ_env.SentenceFeatures])
    assert_same(native.reset(seed=3), singles.reset(seed=3))
    for actions in ([0, 1], [2, 64], [64, 0], [1, 1]):
        assert_same(native.step(actions), singles.step(actions))


def test_reset_takes_an_index_for_each_env():
    assert gym.make_vec(ID, 3).reset(options={"index": [2, 0, 1]})[1]["index"].tolist() == [2, 0, 1]


def test_steps_share_no_arrays():
    envs = gym.make_vec(ID, 2)
    observation, info = envs.reset(seed=0)
    for array in (*observation.values(), *info.values()):
        array[:] = 0
    after, *_, info = envs.step([0, 1])
    assert after["tokens"].any() and info["_index"].all() and not info["invalid_action"].any()
    assert not observation["picks"].any()


def test_step_before_reset_is_refused():
    with pytest.raises(gym.error.ResetNeeded):
        gym.make_vec(ID, 2).step([0, 0])


def test_an_iterator_cannot_serve_several_envs():
    with pytest.raises(summ_env.InputError, match="give a list"):
        gym.make_vec("PoBRL-Sample-v0", 2, "sync", data=summ_env.read_corpus("sample", "test"))
