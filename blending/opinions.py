"""Asking any kind of agent for its view of every action."""

import inspect
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import torch

from agents.pointer import MASKED, Opinion, network_of
from agents.state import State, both
from summ_env.rollouts import normalized


class Question:
    """A batch of observations, parsed once for both agents."""

    def __init__(self, observation: Any, action_masks: Any, actions: int | None) -> None:
        self.observation = observation
        if isinstance(observation, dict) and "action_mask" in observation:
            mask = np.asarray(observation["action_mask"])
        elif action_masks is not None:
            mask = np.asarray(action_masks)
        elif actions is not None and not isinstance(observation, dict):
            mask = np.ones((*np.shape(observation)[:-1], actions))
        else:
            raise ValueError("these observations have no action_mask, so pass action_masks")
        self.shape = mask.shape[:-1]  # () for a single observation
        self.legal = both(np.atleast_2d(mask), action_masks)

    @cached_property
    def state(self) -> State:
        return State.of(self.observation, self.legal)


class Adviser:
    """An agent, and how much it can tell: only pointer networks and Q-learners have values."""

    def __init__(self, agent: Any, name: str) -> None:
        self.agent, self.name = agent, f"the {name} agent ({type(agent).__name__})"
        self.policy = getattr(agent, "policy", agent)
        self.network = network_of(agent)
        self.has_values = self.network is not None or hasattr(self.policy, "q_net")
        self.ask: Callable[[Question], Opinion]
        if self.network is not None:
            self.ask = self._ask_pointer
        elif hasattr(self.policy, "q_net") or hasattr(self.policy, "get_distribution"):
            self.ask = self._ask_policy
        elif hasattr(agent, "predict"):
            given = inspect.signature(agent.predict).parameters.values()
            self._takes_masks = any(
                p.name == "action_masks" or p.kind is p.VAR_KEYWORD for p in given
            )
            self.ask = self._ask_choice
        else:
            raise TypeError(f"{self.name} has no predict method")

    def _ask_pointer(self, question: Question) -> Opinion:
        assert self.network is not None
        return Opinion(*(part.cpu() for part in self.network(question.state)))

    def _ask_policy(self, question: Question) -> Opinion:
        self.policy.set_training_mode(False)
        observation, _ = self.policy.obs_to_tensor(normalized(self.agent, question.observation))
        if self.has_values:
            values = self.policy.q_net(observation).cpu()
        else:
            values = self.policy.get_distribution(observation).distribution.logits.cpu()
        return Opinion(values, values, values)

    def _ask_choice(self, question: Question) -> Opinion:
        """An agent that only acts puts all of its probability on its choice."""
        masks = question.legal.reshape(*question.shape, -1)
        options = {"action_masks": masks} if self._takes_masks else {}
        action, _ = self.agent.predict(question.observation, deterministic=True, **options)
        logits = torch.full(question.legal.shape, MASKED / 2)
        logits.scatter_(1, torch.as_tensor(action, dtype=torch.int64).view(-1, 1), 0.0)
        return Opinion(logits, logits, logits)
