import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy as masked_evaluate
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

import pobrl
from agents import LeadAgent, MaskableA2C
from agents.pointer import Opinion, Pointer
from blending import BlendedAgent, BlendedPolicy
from summ_env import Cluster, InputError, encode, load_encoded, rollout
from summ_env.mdp import Episodes

ID = "summ_env:PoBRL-Sample-v0"


class Fixed(Pointer):
    """Has the same view of three sentences and STOP in every state."""

    def __init__(self, probabilities, q=(0, 0, 0, 0)):
        super().__init__()
        self.probabilities, self.q = torch.tensor([probabilities]), torch.tensor([q]).float()

    def forward(self, state):
        parts = self.probabilities, self.probabilities.log(), self.q
        return Opinion(*(part.expand(len(state.legal), -1) for part in parts))


def observe(rows=1):
    episodes = Episodes(encode([Cluster("a", ("Rain fell. Roads closed. Shops shut.",))] * rows))
    observation = episodes.observe()
    observation["action_mask"][:] = 1
    return observation


IMPORTANCE, REDUNDANCY = Fixed([0.5, 0.3, 0.1, 0.1]), Fixed([0.7, 0.05, 0.15, 0.1])


@pytest.mark.parametrize("rule", ["score", "probability"])
def test_equations_1_and_5(rule):
    verdict = BlendedAgent(IMPORTANCE, REDUNDANCY, 0.6, rule).weigh(observe())
    np.testing.assert_allclose(verdict.score[0, :3], [0.02, 0.16, 0.0], atol=1e-6)
    assert verdict.action == 1
    assert BlendedAgent(IMPORTANCE, REDUNDANCY, 1, rule).weigh(observe()).action == 0


def test_equation_9():
    importance = Fixed([0.5, 0.3, 0.1, 0.1], q=(2, 1, 0, 0))  # advantage 2 - 1.3 at sentence 0
    redundancy = Fixed([0.7, 0.05, 0.15, 0.1], q=(1, 0, 0, 0))  # and 1 - 0.7
    lam = BlendedAgent(importance, redundancy, "adaptive", scale=5).weigh(observe()).lam
    assert lam == pytest.approx(1 / (1 + np.exp(-5 * 0.4)))


def test_under_equation_5_the_importance_agent_alone_stops():
    keen, done = Fixed([0.4, 0.3, 0.2, 0.1]), Fixed([0.2, 0.2, 0.2, 0.4])
    assert BlendedAgent(done, keen, 0.1).predict(observe())[0] == 3
    assert BlendedAgent(keen, Fixed([0.33, 0.33, 0.33, 0.01]), 0.1).predict(observe())[0] == 0


def test_sampling_never_draws_a_negative_value():
    torch.manual_seed(0)
    actions, _ = BlendedAgent(IMPORTANCE, REDUNDANCY, 0.5).predict(
        observe(300), deterministic=False
    )
    assert set(actions) == {1, 3}


@pytest.mark.parametrize("rule", ["score", "probability"])
@pytest.mark.parametrize("lam", [0, 0.5, 1, "adaptive"])
@pytest.mark.parametrize("deterministic", [True, False])
def test_a_masked_action_is_never_revived(rule, lam, deterministic):
    masks = np.array([[bool(bits >> i & 1) for i in range(4)] for bits in range(1, 16)])
    agent = BlendedAgent(IMPORTANCE, REDUNDANCY, lam, rule)
    actions, _ = agent.predict(observe(15), deterministic=deterministic, action_masks=masks)
    assert masks[np.arange(15), actions].all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"lam": "adaptive"}, r"advantages.*redundancy agent \(LeadAgent\)"),
        ({"rule": "score"}, r"scores.*redundancy agent \(LeadAgent\)"),
        ({"lam": 1.5}, "from 0 to 1"),
        ({"rule": "mean"}, "score or probability"),
    ],
)
def test_construction_names_what_is_lacking(settings, message):
    with pytest.raises(InputError, match=message):
        BlendedAgent(IMPORTANCE, LeadAgent(), **settings)


@pytest.mark.parametrize("evaluate", [evaluate_policy, masked_evaluate])
def test_any_two_agents_blend_and_sb3_evaluates_them(evaluate):
    env = Monitor(gym.make(ID))
    agent = BlendedAgent(LeadAgent(), MaskablePPO("MultiInputPolicy", env, seed=0), lam=1)
    assert evaluate(agent, env, 2)[0] > 0.3
    corpus = load_encoded("sample", "test")
    assert rollout(agent, corpus) == rollout(LeadAgent(), corpus)


def test_actor_critic_through_the_blend_trains_both_agents():
    agent = pobrl.load_model(stage="warm-start")
    agent.importance.encoder.requires_grad_(False)
    pair = {"importance": agent.importance, "redundancy": agent.redundancy}
    model = MaskableA2C(BlendedPolicy, gym.make(ID, reward="gain"), policy_kwargs=pair, seed=0)
    model.learn(64)
    assert all(network.correction[-1].weight.any() for network in pair.values())
    corpus = load_encoded("sample", "test")
    assert rollout(model, corpus) == rollout(agent, corpus)


class FirstLegal:
    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        return observation["action_mask"].argmax(-1), None


def test_an_agent_that_takes_no_masks_can_be_blended():
    corpus, blend = load_encoded("sample", "test"), BlendedAgent(FirstLegal(), LeadAgent(), lam=1)
    assert rollout(blend, corpus, sentences=3) == [[0, 1, 2]] * 3


def test_an_agent_that_acts_on_one_observation_is_told_of_batches():
    agent = FirstLegal()
    agent.predict = lambda observation, **_: (0, None)
    with pytest.raises(InputError, match="batch of observations"):
        rollout(agent, load_encoded("sample", "test"))
