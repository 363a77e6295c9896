"""Environment speed beside an env that calls rouge-score:  python -m benchmarks.speed env

Every env takes uniformly random legal actions on Multi-News. Resets count; choosing does not.
"""

import subprocess
import sys
import time
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
from rouge_score.rouge_scorer import RougeScorer

import summ_env

ID = "PoBRL-MultiNews-v0"
WIDTH = 256
ROUNDS = 3  # each runs every row once; the median is reported
SECONDS = 0.5  # of CPU time, for a row in a round
clock = time.process_time

_MAKE = f"""
import time, gymnasium as gym, summ_env
started = time.perf_counter()
gym.make({ID!r}).reset()
first = time.perf_counter()
gym.make({ID!r}).reset()
print(first - started, time.perf_counter() - first)
"""


class RougeScoreEnv(gym.Env):
    """The peer: the ``importance`` reward from rouge-score, on sentences split beforehand."""

    def __init__(self, corpus: summ_env.EncodedCorpus, clusters: int = 500) -> None:
        references = (corpus.cluster(i).summaries[0] for i in range(clusters))
        gold = map(summ_env.rouge.summary_sentences, references)
        self.clusters = list(zip(map(corpus.texts, range(clusters)), gold, strict=True))
        self.rouge_l = RougeScorer(["rougeL"], use_stemmer=True)
        self.rouge_1 = RougeScorer(["rouge1"], use_stemmer=True)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict]:
        super().reset(seed=seed)
        self.sentences, self.gold = self.clusters[self.np_random.integers(len(self.clusters))]
        self.picks: list[int] = []
        self.mask = np.array([1] * len(self.sentences) + [0], np.int8)
        return None, {"action_mask": self.mask.copy()}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict]:
        reward = 0.0
        if action < len(self.sentences):
            if len(self.picks) < len(self.gold):
                scores = self.rouge_l.score(self.gold[len(self.picks)], self.sentences[action])
                reward = scores["rougeL"].fmeasure
            self.picks.append(action)
            self.mask[action], self.mask[-1] = 0, 1
        done = action == len(self.sentences) or not self.mask[:-1].any()
        if done:
            summary = " ".join(self.sentences[pick] for pick in sorted(self.picks))
            reward += self.rouge_1.score(" ".join(self.gold), summary)["rouge1"].fmeasure
        return None, reward, done, False, {"action_mask": self.mask.copy()}


def single_rate(env: gym.Env) -> float:
    """Steps a second. Actions are chosen in a first pass, and replayed under the clock."""
    rng, actions = np.random.default_rng(0), []
    info = env.reset(seed=0)[1]
    env.step(info["action_mask"].argmax())  # loads the kernels
    info = env.reset(seed=0)[1]
    deadline = clock() + SECONDS
    while clock() < deadline:
        actions.append(int(_random_legal(info["action_mask"], rng)))
        *_, done, _, info = env.step(actions[-1])
        if done:
            info = env.reset()[1]
    env.reset(seed=0)
    started = clock()
    for action in actions:
        if env.step(action)[2]:
            env.reset()
    return len(actions) / (clock() - started)


def vector_rate(envs: gym.vector.VectorEnv) -> float:
    """Steps a second over all the envs. A step that only resets costs, but is not counted."""
    rng, spent, steps = np.random.default_rng(0), 0.0, 0
    info = envs.reset(seed=0)[1]
    *_, done, _, info = envs.step(_random_legal(info["action_mask"], rng))
    while spent < SECONDS:
        actions = _random_legal(info["action_mask"], rng)
        steps += np.count_nonzero(~done)
        started = clock()
        *_, done, _, info = envs.step(actions)
        spent += clock() - started
    return steps / spent


def _random_legal(mask: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return (mask * rng.random(mask.shape)).argmax(axis=-1)


def measure() -> list[tuple[str, float, float | None, str]]:
    """Rows of (what, ours, the peer's or None, unit)."""
    peer = RougeScoreEnv(summ_env.load_encoded("multi-news", "train"))
    runs: dict[str, Any] = {"peer": partial(single_rate, peer)}
    for reward in summ_env.REWARDS:
        runs[f"One env, `{reward}`"] = partial(single_rate, gym.make(ID, reward=reward))
    for reward in summ_env.REWARDS:
        envs = gym.make_vec(ID, WIDTH, reward=reward)
        runs[f"Vector env, {WIDTH} wide, `{reward}`"] = partial(vector_rate, envs)
    theirs, *ours = np.median([[run() for run in runs.values()] for _ in range(ROUNDS)], axis=0)
    rows: list[tuple[str, float, float | None, str]] = [
        (name, rate, theirs, "steps/s") for name, rate in zip(list(runs)[1:], ours, strict=True)
    ]
    fresh, second = map(float, subprocess.check_output([sys.executable, "-c", _MAKE]).split())
    rows.append(("`gym.make` and `reset` from the cache, in a new process", fresh, None, "s"))
    rows.append(("A second `gym.make` and `reset` in that process", second, None, "s"))
    return rows
