import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

from agents import SB3VecEnv

ID = "summ_env:PoBRL-Sample-v0"


def assert_plays_like_dummy_vec_env(envs):
    dummy = make_vec_env(ID, envs.num_envs, seed=7, env_kwargs={"sentences": 4})
    envs.seed(7)
    assert data_equivalence(dict(envs.reset()), dict(dummy.reset()))
    rng, episodes = np.random.default_rng(0), 0
    for _ in range(12):
        masks = get_action_masks(envs)
        assert (masks == get_action_masks(dummy)).all()
        actions = (masks * rng.random(masks.shape)).argmax(axis=1)
        ours, theirs = envs.step(actions), dummy.step(actions)
        assert data_equivalence(dict(ours[0]), dict(theirs[0]))
        assert ours[1] == pytest.approx(theirs[1]) and (ours[2] == theirs[2]).all()
        for row in np.flatnonzero(ours[2]):
            info, expected = ours[3][row], theirs[3][row]
            assert info.keys() == expected.keys()
            assert data_equivalence(info["terminal_observation"], expected["terminal_observation"])
            assert info["episode"]["r"] == pytest.approx(expected["episode"]["r"], abs=1e-5)
            assert (info["episode"]["l"], info["rouge2"]) == (
                expected["episode"]["l"],
                expected["rouge2"],
            )
            episodes += 1
    envs.close()
    assert episodes >= 3


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_adapter_matches_dummy_vec_env(mode):
    assert_plays_like_dummy_vec_env(
        SB3VecEnv(gym.make_vec(ID, 3, autoreset_mode=mode, sentences=4))
    )


def test_the_adapter_takes_gymnasiums_own_vector_env():
    assert_plays_like_dummy_vec_env(SB3VecEnv(gym.make_vec(ID, 3, "sync", sentences=4)))


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_worker_processes_built_from_the_id_match_dummy_vec_env(method):
    assert_plays_like_dummy_vec_env(
        make_vec_env(
            ID,
            env_kwargs={"sentences": 4},
            vec_env_cls=SubprocVecEnv,
            vec_env_kwargs={"start_method": method},
        )
    )
