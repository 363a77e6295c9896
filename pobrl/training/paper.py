"""The paper's recipe (Algorithm 1): a warm start, an agent for each reward, and their blend."""

import copy
from dataclasses import dataclass
from typing import Any

import torch

from agents.hierarchical.network import HierarchicalPointer
from agents.hierarchical.policy import HierarchicalPointerPolicy
from blending.agent import RULES, BlendedAgent
from pobrl.models import load_model
from pobrl.training import settings
from pobrl.training.run import Run
from summ_env.errors import InputError

NETWORK, INIT_STAGE = HierarchicalPointer, "warm-start"
REDUNDANCY_SHARE = 6  # that agent gets a sixth of the steps: its reward is easy to learn
_LENGTHS = (1.0, 1.1, 1.2)  # to stop at, as multiples of the mean reference's
_LAMBDAS = (0.5, 0.8, 0.9)
_SCALES = (1.0, 3.0)


@dataclass(frozen=True)
class Settings(settings.Settings):
    """Appendix D's where they work; docs/paper.md gives the reason for each that differs."""

    epochs: float = 1
    batch_size: int = 32
    learning_rate: float = 1e-3
    weight_decay: float = 0.0

    steps: int = 120_000
    round_steps: int = 40_000
    n_envs: int = 64
    n_steps: int = 8
    rl_learning_rate: float = 2e-4
    gae_lambda: float = 0.5
    stop: str = "length"  # or "learned", by the warm start and then by actor-critic
    redundancy_reward: str = "redundancy"  # or "precision": the two readings of §4.1.2
    redundancy_gamma: float = 0.0

    def __post_init__(self) -> None:
        choices = {"stop": ("length", "learned"), "redundancy_reward": ("redundancy", "precision")}
        for name, allowed in choices.items():
            if (given := getattr(self, name)) not in allowed:
                raise InputError(f"{name} must be {' or '.join(allowed)}, not {given!r}")
        try:
            with torch.device("meta"):
                HierarchicalPointer(**self.network, role="importance")
        except (TypeError, InputError) as error:
            raise InputError(f"network: {error}") from None


def recipe(run: Run) -> tuple[BlendedAgent, BlendedAgent]:
    """Return the trained blend, and the warm start alone."""
    torch.manual_seed(run.settings.seed)
    warm = _first_network(run)
    run.warm_start("warm-start", warm)
    warm.encoder.requires_grad_(False)
    run.stage("length", warm, lambda: _choose_length(run, warm))

    agent = BlendedAgent(importance_agent(run, warm), redundancy_agent(run, warm))
    adaptive = run.best_blend(agent, [{"lam": "adaptive", "scale": scale} for scale in _SCALES])
    fixed = [{"lam": lam, "rule": rule} for rule in RULES for lam in _LAMBDAS]
    best = run.best_blend(adaptive, [{}, *fixed])
    return best, BlendedAgent(warm, _fork(warm, "redundancy"), lam=1.0)


def importance_agent(run: Run, warm: HierarchicalPointer) -> HierarchicalPointer:
    """§4.1.1: a copy of ``warm``, trained on ROUGE-L F1 against the reference's sentences."""
    network = _fork(warm, "importance")
    learned = run.settings.stop == "learned"
    if learned:
        network.stop_at.zero_()
    _actor_critic(run, network, "importance", run.settings.steps, keep_best=not learned)
    return network


def redundancy_agent(run: Run, warm: HierarchicalPointer) -> HierarchicalPointer:
    """§4.1.2: a copy of ``warm``, trained on ROUGE-L precision."""
    network, chosen = _fork(warm, "redundancy"), run.settings
    steps, gamma = chosen.steps // REDUNDANCY_SHARE, chosen.redundancy_gamma
    _actor_critic(run, network, chosen.redundancy_reward, steps, keep_best=False, gamma=gamma)
    return network


def _first_network(run: Run) -> HierarchicalPointer:
    if run.init is None:
        network = HierarchicalPointer(**run.settings.network).to(run.device)
        run.word2vec(network.encoder.sentence.embedding)
    else:
        network = load_model(run.init, INIT_STAGE).importance.to(run.device)
        network.stop_at.zero_()
    network.encoder.sentence.embedding.requires_grad_(not run.settings.word2vec_epochs)
    return network


def _choose_length(run: Run, network: HierarchicalPointer) -> None:
    references = run.data.train.references
    count = (references.document[references.sentence_start[1:] - 1] + 1).sum()

    def score(words: int) -> float:
        network.stop_at.fill_(words)
        return run.validate(f"STOP at {words} words", network)[:2].sum()

    lengths = [round(share * references.words.sum() / count) for share in _LENGTHS]
    network.stop_at.fill_(max(lengths, key=score))


def _fork(network: HierarchicalPointer, role: str) -> HierarchicalPointer:
    """A copy in the given role that shares the frozen encoder."""
    fork = copy.deepcopy(network, {id(network.encoder): network.encoder})
    fork.role = fork.settings["role"] = role
    return fork


def _actor_critic(
    run: Run, network: HierarchicalPointer, reward: str, steps: int, keep_best: bool, **a2c: Any
) -> None:
    """The critic learns alone first, and faster, so that the actor starts with a baseline."""
    policy, role = HierarchicalPointerPolicy, network.role
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    network.requires_grad_(False).critic.requires_grad_(True)
    alone = {"steps": run.settings.steps // 10, "learning_rate": 1e-2, "n_steps": 2, **a2c}
    run.actor_critic(f"{role}-critic", policy, network, reward, keep_best=False, **alone)
    for weight in trained:
        weight.requires_grad_(True)
    together = {"gae_lambda": run.settings.gae_lambda, "normalize_advantage": True, **a2c}
    run.actor_critic(role, policy, network, reward, keep_best, steps, **together)
