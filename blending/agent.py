"""The PoBRL agent (Algorithm 1): two trained agents, blended at every step."""

from typing import Any, NamedTuple

import numpy as np
import torch

from agents.baselines import Baseline
from agents.pointer import masked
from blending.opinions import Adviser, Question
from blending.rules import adaptive_lambda, blend_probabilities, blend_scores, choose_by_probability
from summ_env.errors import InputError

RULES = ("score", "probability")


class Verdict(NamedTuple):
    """One step of the blend, for a batch."""

    action: np.ndarray  # (batch,)
    score: np.ndarray  # (batch, actions): blended; very low where illegal
    importance: np.ndarray  # (batch, actions)
    redundancy: np.ndarray  # (batch, actions)
    lam: np.ndarray  # (batch,)


class BlendedAgent:
    """Picks what the importance agent wants and the redundancy agent does not.

    Args:
        importance, redundancy: Agents on the same observations: SB3 models, policies, pointer
            networks, or anything with ``predict``. A model's own ``VecNormalize`` is applied.
        lam: The weight of importance, from 0 to 1, or ``"adaptive"``: sigmoid(scale × eq. 9).
        rule: ``"probability"`` blends the two distributions (eq. 5) and takes any agents.
            ``"score"`` blends their per-action scores (eq. 1). By default it is ``"score"`` for
            two pointer agents in the roles of importance and redundancy, and otherwise eq. 5.
        scale: The steepness of adaptive λ.
    """

    def __init__(
        self,
        importance: Any,
        redundancy: Any,
        lam: float | str = 0.5,
        rule: str | None = None,
        scale: float = 1.0,
    ) -> None:
        self.importance, self.redundancy = importance, redundancy
        self._advisers = Adviser(importance, "importance"), Adviser(redundancy, "redundancy")
        if rule is None:
            roles = [getattr(adviser.network, "role", None) for adviser in self._advisers]
            rule = "score" if roles == ["importance", "redundancy"] else "probability"
        if rule not in RULES:
            raise InputError(f"rule must be {' or '.join(RULES)}, not {rule!r}")
        if lam != "adaptive" and (isinstance(lam, str) or not 0 <= lam <= 1):
            raise InputError(f'λ must be from 0 to 1, or "adaptive", not {lam!r}')
        for adviser in self._advisers:
            if rule == "score" and not adviser.has_values:
                raise InputError(
                    f'rule="score" needs per-action scores, which {adviser.name} lacks'
                )
            if lam == "adaptive" and not adviser.has_values:
                raise InputError(f"adaptive λ needs advantages (eq. 9), which {adviser.name} lacks")
        self.lam, self.rule, self.scale = lam, rule, scale

        # A stock SB3 policy takes only its own spaces, and then so does the blend.
        self._actions: int | None = None
        for adviser in self._advisers:
            if adviser.network is None and hasattr(adviser.policy, "observation_space"):
                self.observation_space = adviser.policy.observation_space
                self.action_space = adviser.policy.action_space
                self._actions = int(self.action_space.n)
        readers = [a for a in self._advisers if a.network or isinstance(a.agent, Baseline)]
        if readers and self._actions and self.observation_space.shape is not None:
            raise InputError(f"{readers[0].name} reads the text, and the other a flat observation")

    @property
    def settings(self) -> dict[str, Any]:
        return {"lam": self.lam, "rule": self.rule, "scale": self.scale}

    def with_settings(self, **changes: Any) -> "BlendedAgent":
        """The same two agents with another ``lam``, ``rule`` or ``scale``."""
        return BlendedAgent(self.importance, self.redundancy, **self.settings | changes)

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = True,
        action_masks: Any = None,
    ) -> tuple[np.ndarray, Any]:
        """Choose a legal action for one observation or a batch, as SB3's ``predict`` does."""
        question = Question(observation, action_masks, self._actions)
        return self._decide(question, deterministic).action.reshape(question.shape), state

    def weigh(self, observation: Any, action_masks: Any = None) -> Verdict:
        """Choose for a batch, and show why."""
        return self._decide(Question(observation, action_masks, self._actions), True)

    @torch.no_grad()
    def _decide(self, question: Question, deterministic: bool) -> Verdict:
        legal = question.legal
        importance, redundancy = (adviser.ask(question) for adviser in self._advisers)
        if self.lam == "adaptive":
            lam = adaptive_lambda(importance, redundancy, legal, self.scale)
        else:
            lam = torch.full((len(legal), 1), float(self.lam))
        if self.rule == "probability":
            shown = [masked(agent.logits, legal).softmax(1) for agent in (importance, redundancy)]
            score = blend_probabilities(shown[0], shown[1], lam)
            action = choose_by_probability(score, shown[0], legal, deterministic)
        else:
            shown = [importance.scores, redundancy.scores]
            score = blend_scores(shown[0], shown[1], lam)
            if deterministic:
                action = masked(score, legal).argmax(1)
            else:
                logits = blend_scores(importance.logits, redundancy.logits, lam)
                action = masked(logits, legal).softmax(1).multinomial(1)[:, 0]
        parts = action, masked(score, legal), *shown, lam[:, 0]
        return Verdict(*(part.numpy() for part in parts))
