"""The face that a pointer network shows to Stable-Baselines3."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.distributions import CategoricalDistribution
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor
from torch.distributions import Categorical

from agents.pointer import Opinion, Pointer, masked, state_value
from agents.state import State
from summ_env.mdp import OBSERVATION_KEYS


class PointerPolicy(MaskableActorCriticPolicy):
    """A ``Pointer`` as a policy for ``MaskableA2C`` and ``MaskablePPO``.

    ``policy_kwargs`` are the network's settings, or ``network=`` one that exists already, such as
    a warm-started one. That network is trained in place.

    The critic is Q, because eq. 9 needs advantages. ``forward`` and ``predict_values`` give
    V = Σ π·Q, and ``evaluate_actions`` gives Q(s, a), which the stock value loss then trains.
    """

    network_class: ClassVar[type[Pointer]]
    any_size = True  # tells ``summ_env.rollout`` not to pad clusters to the observation space

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        network: Pointer | None = None,
        optimizer_class: type[torch.optim.Optimizer] = torch.optim.Adam,
        optimizer_kwargs: dict[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        present = observation_space.spaces if isinstance(observation_space, spaces.Dict) else {}
        if missing := [key for key in OBSERVATION_KEYS if key not in present]:
            raise ValueError(
                f"{type(self).__name__} needs a PoBRL environment; this one's observations lack "
                f"the keys {', '.join(missing)}"
            )
        if "use_sde" in settings:  # which only the algorithms that know no masks pass
            raise ValueError(f"{type(self).__name__} needs MaskableA2C or MaskablePPO")
        if network is not None and settings:
            raise ValueError(f"give a network or its settings ({', '.join(settings)}), not both")
        # The parent would build an MLP over the flattened observation, so skip to its parent.
        BasePolicy.__init__(
            self,
            observation_space,
            action_space,
            optimizer_class=optimizer_class,
            optimizer_kwargs=optimizer_kwargs,
        )
        self.network = self.network_class(**settings) if network is None else network
        self.optimizer = optimizer_class(
            self.parameters(), **{"lr": lr_schedule(1), **self.optimizer_kwargs}
        )

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return {
            "observation_space": self.observation_space,
            "action_space": self.action_space,
            "lr_schedule": self._dummy_schedule,
            "optimizer_class": self.optimizer_class,
            "optimizer_kwargs": self.optimizer_kwargs,
            "network": self.network,
        }

    def _consider(self, obs: Any, action_masks: Any) -> tuple[Categorical, Opinion, State]:
        state = State.of(obs, action_masks)
        opinion = self.network(state)
        return (
            Categorical(logits=masked(opinion.logits, state.legal), validate_args=False),
            opinion,
            state,
        )

    def forward(
        self, obs: Any, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        policy, opinion, state = self._consider(obs, action_masks)
        actions = policy.mode if deterministic else policy.sample()
        values = state_value(opinion.logits, opinion.q, state.legal)
        return actions, values, policy.log_prob(actions)

    def evaluate_actions(
        self, obs: Any, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        policy, opinion, _ = self._consider(obs, action_masks)
        return opinion.q.gather(1, actions[:, None]), policy.log_prob(actions), policy.entropy()

    def predict_values(self, obs: Any) -> Tensor:
        _, opinion, state = self._consider(obs, None)
        return state_value(opinion.logits, opinion.q, state.legal)

    def get_distribution(self, obs: Any, action_masks: Any = None) -> Any:
        policy, _, _ = self._consider(obs, action_masks)
        return CategoricalDistribution(policy.logits.shape[1]).proba_distribution(policy.logits)

    def predict(  # type: ignore[override]
        self,
        observation: Mapping[str, Any],
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: Any = None,
    ) -> tuple[np.ndarray, Any]:
        """Choose a legal action. The observation may be of any size, not only the space's."""
        return self.network.predict(observation, state, episode_start, deterministic, action_masks)
