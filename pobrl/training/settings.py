"""What every recipe can be told. A preset subclasses this with its own defaults and additions."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

from summ_env.errors import InputError

PRESETS = {"default": "pobrl.training.default", "paper": "pobrl.training.paper"}
"""Each of these modules has a ``Settings`` class and ``recipe(run)``. To be fine-tuned, a model's
``INIT_STAGE`` must be of the module's ``NETWORK``."""


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    network: dict[str, Any] = field(default_factory=dict)  # sizes, as in ``policy_kwargs``

    # The warm start
    word2vec_epochs: int = 2
    epochs: float = 5
    batch_size: int = 32
    learning_rate: float = 6e-3
    weight_decay: float = 0.05

    # Actor-critic
    steps: int = 100_000  # for each agent; at most 200 for each training cluster
    round_steps: int = 20_000  # between validations, each of which is also a checkpoint
    n_envs: int = 32
    n_steps: int = 16
    rl_learning_rate: float = 1e-3
    gamma: float = 0.99
    validation_clusters: int = 1000

    @classmethod
    def of(cls, given: dict[str, Any]) -> Self:
        """These defaults with the given changes, checked."""
        known = {each.name: each for each in fields(cls)}
        for name, value in given.items():
            if name not in known:
                raise InputError(f"there is no setting {name!r}; there are {', '.join(known)}")
            kind = known[name].type
            if kind in (int, float):
                zero_allowed = name in _MAY_BE_ZERO or known[name].default == 0
                number = isinstance(value, (kind, int)) and 0 <= value < 2**32
                if not number or not (value or zero_allowed):
                    what = "a whole number" if kind is int else "a number"
                    least = "from 0 up" if zero_allowed else "above 0"
                    raise InputError(f"{name} must be {what} {least}, not {value!r}")
            elif known[name].default_factory is dict and not isinstance(value, dict):
                raise InputError(f"{name} must be a mapping of names to values, not {value!r}")
        if given.get("gamma", 0) > 1:
            raise InputError(f"gamma must be from 0 to 1, not {given['gamma']}")
        return cls(**given)


_MAY_BE_ZERO = ("word2vec_epochs", "epochs", "weight_decay", "steps", "gamma")
