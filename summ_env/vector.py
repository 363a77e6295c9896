"""Many copies of ``SummarizationEnv``, stepped by one call to each kernel."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from summ_env.env import SummarizationEnv
from summ_env.errors import InputError
from summ_env.mdp import Observation
from summ_env.oracle import oracle_actions
from summ_env.pictures import render
from summ_env.rewards import ROUGES
from summ_env.task import Task

_INFO_FIELDS = {"index": "cluster", "left_out": "left_out", "invalid_action": "invalid"}


class SummarizationVectorEnv(VectorEnv):
    """What ``gym.make_vec`` gives: step for step, a ``SyncVectorEnv`` of ``SummarizationEnv``.

    It takes that class's arguments and ``autoreset_mode``. ``options["index"]`` may hold one index
    for all or one for each, and ``options["reset_mask"]`` chooses which to reset.
    """

    def __init__(
        self,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        if num_envs < 1:
            raise InputError(f"num_envs must be at least 1, not {num_envs}")
        self.task = Task(num_envs, **settings)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.summary_limits = self.task.limits
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**SummarizationEnv.metadata, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space = self.task.observation_space
        self.single_action_space = gym.spaces.Discrete(self.task.episodes.stop + 1)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._rngs = [seeding.np_random()[0] for _ in range(num_envs)]
        self._started = np.zeros(num_envs, bool)

    def reset(
        self, *, seed: Any = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        options = options or {}
        chosen = np.broadcast_to(options.get("reset_mask", True), self.num_envs).astype(bool)
        rows = np.flatnonzero(chosen)
        if seed is not None:
            seeds = seed if np.ndim(seed) else range(seed, seed + self.num_envs)
            if len(seeds) != self.num_envs:
                raise InputError(f"{len(seeds)} seeds were given for {self.num_envs} envs")
            for row in rows:
                if seeds[row] is not None:
                    self._rngs[row] = seeding.np_random(int(seeds[row]))[0]
        if "index" in options:
            clusters = self.task.episodes.checked(options["index"])
            self.task.reset(rows, np.broadcast_to(clusters, self.num_envs)[rows])
        else:
            self._restart(rows)
        self._started |= chosen
        return self.task.episodes.observe(), self._infos(chosen)

    def step(
        self, actions: Any
    ) -> tuple[Observation, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        if not self._started.all():
            raise gym.error.ResetNeeded("Call reset before step")
        episodes = self.task.episodes
        was_done = episodes.done
        rewards = self.task.step(actions)
        final: dict[str, Any] = {}
        if self.autoreset_mode is AutoresetMode.NEXT_STEP:
            self._restart(np.flatnonzero(was_done))
        terminated = episodes.done
        if self.autoreset_mode is AutoresetMode.SAME_STEP and terminated.any():
            rows = np.flatnonzero(terminated)
            last = np.full(self.num_envs, None)
            last[rows] = [episodes.observe(row) for row in rows.tolist()]
            final = _flagged({"final_obs": last, "final_info": self._infos(terminated)}, terminated)
            self._restart(rows)
        infos = self._infos(self._started) | final
        return episodes.observe(), rewards, terminated, np.zeros_like(terminated), infos

    def _restart(self, rows: np.ndarray) -> None:
        clusters = [self.task.draw(self._rngs[row]) for row in rows.tolist()]
        self.task.reset(rows, np.array(clusters, np.int64))

    def _infos(self, rows: np.ndarray) -> dict[str, Any]:
        state = self.task.episodes.state
        values = {key: state.progress[field].copy() for key, field in _INFO_FIELDS.items()}
        infos = _flagged({"action_mask": state.action_mask.copy(), **values}, rows)
        done = state.progress["done"] & rows
        if done.any():
            infos |= _flagged(dict(zip(ROUGES, self.task.scorer.rouge.T * done, strict=True)), done)
        return infos

    def action_masks(self) -> np.ndarray:
        """True for each legal action, as (envs, actions)."""
        return self.task.episodes.state.action_mask.astype(bool)

    def oracle_action(self) -> np.ndarray:
        """``SummarizationEnv.oracle_action`` for each env."""
        return oracle_actions(self.task.episodes, self.task.scorer)

    def render(self) -> tuple[Any, ...]:
        episodes = self.task.episodes
        return tuple(render(episodes, row, self.render_mode) for row in range(self.num_envs))


def _flagged(values: dict[str, Any], rows: np.ndarray) -> dict[str, Any]:
    """Gymnasium's vector info: beside each key, ``_key`` says which envs have it."""
    return values | {f"_{key}": rows.copy() for key in values}
