"""Callbacks for Stable-Baselines3's ``learn``."""

import copy
from pathlib import Path
from typing import Any

import numpy as np
from stable_baselines3.common.callbacks import BaseCallback

from summ_env.atomic import replacing
from summ_env.cache import load_encoded
from summ_env.encoding import EncodedCorpus
from summ_env.errors import InputError
from summ_env.rewards import ROUGES, rouge_of_picks
from summ_env.rollouts import rollout


def validation_rouge(
    agent: Any, corpus: EncodedCorpus, words: int | None = None, sentences: int | None = None
) -> np.ndarray:
    """The mean ROUGE-1, ROUGE-2 and ROUGE-L F1 of the agent's deterministic summaries."""
    return np.mean(rouge_of_picks(corpus, rollout(agent, corpus, words, sentences)), axis=0)


class RougeCallback(BaseCallback):
    """Tracks validation ROUGE and keeps the best model, by ROUGE-1 + ROUGE-2 F1.

    It validates before training, every ``every`` steps, and at the end, when the best weights are
    put back into the model, and their statistics into any ``VecNormalize``. Scores go to the
    model's logger and to ``history``.

    Args:
        data, split: The validation corpus, as for the environment.
        every: Steps between validations, over all environments.
        clusters: Use at most this many.
        words: A limit on summaries, in place of the training env's limits.
        save_path: Also save each new best model here, as a file for SB3's ``load``.
    """

    def __init__(
        self,
        data: Any,
        split: str | None = "validation",
        every: int = 10_000,
        clusters: int = 500,
        words: int | None = None,
        save_path: str | Path | None = None,
        verbose: int = 0,
    ) -> None:
        super().__init__(verbose)
        corpus = load_encoded(data, split)
        scorable = corpus.scorable()
        if not len(scorable):
            raise InputError("the validation corpus has no reference summaries")
        self.corpus = corpus.take(scorable[:clusters])
        self.every, self.words, self.save_path = every, words, save_path
        self.history: list[dict[str, float]] = []
        self.best_score = -np.inf
        self.best_weights: dict[str, Any] = {}
        self._best_statistics: Any = None

    def _on_training_start(self) -> None:
        self.validate()

    def _on_step(self) -> bool:
        if self.model.num_timesteps - self.history[-1]["step"] >= self.every:
            self.validate()
        return True

    def _on_training_end(self) -> None:
        self.validate()
        self.logger.dump(self.model.num_timesteps)
        self.model.policy.load_state_dict(self.best_weights)
        if self._best_statistics and (normalizer := self.model.get_vec_normalize_env()):
            normalizer.obs_rms = copy.deepcopy(self._best_statistics)

    def validate(self) -> None:
        """Score the model as it is now, and keep it if it is the best so far."""
        rouge = validation_rouge(self.model, self.corpus, *self._limits()).tolist()
        scores = dict(zip(ROUGES, rouge, strict=True))
        self.history.append({"step": self.model.num_timesteps, **scores})
        for name, score in scores.items():
            self.logger.record(f"validation/{name}", score)
        if self.verbose:
            shown = " / ".join(f"{100 * score:.2f}" for score in rouge)
            print(f"step {self.model.num_timesteps}: validation ROUGE-1/2/L {shown}")
        if rouge[0] + rouge[1] > self.best_score:
            self.best_score = rouge[0] + rouge[1]
            self.best_weights = copy.deepcopy(self.model.policy.state_dict())
            normalizer = self.model.get_vec_normalize_env()
            self._best_statistics = (
                copy.deepcopy(vars(normalizer).get("obs_rms")) if normalizer else None
            )
            if self.save_path is not None:
                with replacing(Path(self.save_path).with_suffix(".zip")) as scratch:
                    self.model.save(scratch)

    def _limits(self) -> tuple[int | None, int | None]:
        if self.words is None and self.training_env.has_attr("summary_limits"):
            return self.training_env.get_attr("summary_limits", 0)[0]
        return self.words, None

    def state_dict(self) -> dict[str, Any]:
        """What a checkpoint needs to carry on from here."""
        return {name: getattr(self, name) for name in ("history", "best_score", "best_weights")}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
