import gymnasium as gym
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from agents import CoveragePointerPolicy, MMRAgent, RougeCallback, SB3VecEnv
from blending import BlendedAgent
from summ_env import InputError, SentenceFeatures, VectorSentenceFeatures, load_encoded, rollout
from summ_env.rewards import rouge_of_picks

SAMPLE = "summ_env:PoBRL-Sample-v0"


def features(**settings):
    return SentenceFeatures(gym.make(SAMPLE, reward="gain", **settings))


def ppo(env):
    return MaskablePPO(
        "MlpPolicy", env, n_steps=16, batch_size=16, n_epochs=1, seed=0, device="cpu"
    )


def played(model, env, index, seen=lambda observation: observation):
    """The picks of one episode, and its last info."""
    (observation, info), actions, done = env.reset(options={"index": index}), [], False
    while not done:
        masks = info["action_mask"].astype(bool)
        action, _ = model.predict(seen(observation), action_masks=masks, deterministic=True)
        observation, _, done, _, info = env.step(action)
        actions.append(action.item())
    return [action for action in actions if action != env.action_space.n - 1], info


def test_a_model_trained_on_normalized_observations_is_scored_on_them():
    normalizer = VecNormalize(make_vec_env(features, 2, seed=0))
    model, corpus = ppo(normalizer).learn(64), load_encoded("sample", "validation")
    env, seen = features(split="validation"), normalizer.normalize_obs
    by_hand = [played(model, env, index, seen)[0] for index in range(len(corpus))]
    assert rollout(model, corpus) == by_hand != rollout(model.policy, corpus)


@pytest.mark.parametrize("norm_obs", [True, False])
def test_the_model_that_is_put_back_scores_what_the_best_did(norm_obs):
    callback = RougeCallback("sample", every=16)
    env = VecNormalize(make_vec_env(features, 2, seed=0), norm_obs=norm_obs)
    model = ppo(env).learn(128, callback=callback)
    scores = np.mean(rouge_of_picks(callback.corpus, rollout(model, callback.corpus)), 0)
    assert scores[:2].sum() == pytest.approx(callback.best_score)


@pytest.mark.parametrize("limits", [{"words": 30}, {"sentences": 1}])
@pytest.mark.parametrize("vector", [False, True])
def test_validation_keeps_the_limits_of_the_training_env(limits, vector):
    env = features(**limits)
    if vector:
        mode = gym.vector.AutoresetMode.SAME_STEP
        env = SB3VecEnv(
            VectorSentenceFeatures(gym.make_vec(SAMPLE, 2, autoreset_mode=mode, **limits))
        )
    callback = RougeCallback("sample")
    model = ppo(env).learn(16, callback=callback)
    scores = np.mean(rouge_of_picks(callback.corpus, rollout(model, callback.corpus, **limits)), 0)
    assert scores[:2].sum() == pytest.approx(callback.best_score)


def test_validation_can_have_a_limit_of_its_own():
    callback = RougeCallback("sample", words=30)
    model = ppo(features(words=90)).learn(16, callback=callback)
    scores = np.mean(rouge_of_picks(callback.corpus, rollout(model, callback.corpus, words=30)), 0)
    assert scores[:2].sum() == pytest.approx(callback.best_score)


def test_rollout_shows_a_stock_policy_what_its_env_would():
    env = gym.make(SAMPLE, max_sentences=8, max_tokens=128)
    model, corpus = MaskablePPO("MultiInputPolicy", env, seed=0), load_encoded("sample", "train")
    picks, info = played(model, env, 1)
    assert info["left_out"] > 0 and picks
    assert rouge_of_picks(corpus, rollout(model, corpus))[1, 2] == info["rougeL"]


def test_a_model_of_another_wrapper_is_told_how_to_be_scored():
    model = ppo(gym.wrappers.FlattenObservation(gym.make(SAMPLE)))
    with pytest.raises(InputError, match="make_env"):
        rollout(model, load_encoded("sample", "validation"))


def test_an_algorithm_that_knows_no_masks_is_told_which_to_use():
    with pytest.raises(ValueError, match="MaskableA2C or MaskablePPO"):
        PPO(CoveragePointerPolicy, gym.make(SAMPLE))


def test_a_pointer_policy_refuses_normalized_observations():
    model = MaskablePPO(CoveragePointerPolicy, VecNormalize(make_vec_env(SAMPLE, 2, seed=0)))
    with pytest.raises(InputError, match="norm_obs=False"):
        model.learn(1)


def test_a_blend_shows_each_model_what_its_normalizer_would():
    model = ppo(VecNormalize(make_vec_env(features, 2, seed=0))).learn(64)
    blend, corpus = BlendedAgent(model, ppo(features()), lam=1), load_encoded("sample", "test")
    assert rollout(blend, corpus) == rollout(model, corpus)


def test_a_blend_of_agents_on_different_observations_is_refused():
    with pytest.raises(InputError, match="reads the text"):
        BlendedAgent(ppo(features()), MMRAgent())
