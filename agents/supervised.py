"""The supervised warm start (§5.6)."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from agents.checkpoint import Checkpoint
from agents.muon import Muon
from agents.pointer import network_of
from summ_env.cache import load_encoded
from summ_env.errors import InputError

_WARM_UP = 0.05  # of the steps


def warm_start(
    agent: Any,
    data: Any,
    split: str | None = "train",
    *,
    epochs: float = 1,
    batch_size: int = 32,
    learning_rate: float = 3e-3,
    weight_decay: float = 0.05,
    seed: int = 0,
    checkpoint: Path | None = None,
    on_step: Callable[[int, float], None] | None = None,
) -> list[float]:
    """Train a pointer network, its policy or its SB3 model on references; return the losses.

    The rate rises briefly and then falls to zero. With ``checkpoint``, a run that was stopped
    carries on from that file to the same result. ``on_step`` gets each step's number and loss.
    """
    network = network_of(agent)
    if network is None:
        raise TypeError(f"{type(agent).__name__} has no pointer network to warm-start")
    corpus = load_encoded(data, split)
    usable = corpus.scorable()
    if not len(usable):
        raise InputError("no cluster has both text and a reference summary to learn from")
    network.prepare(corpus)
    random = np.random.default_rng(seed)
    order = np.concatenate([random.permutation(usable) for _ in range(math.ceil(epochs) or 1)])
    order = order[: math.ceil(epochs * len(usable))]
    steps = math.ceil(len(order) / batch_size)
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    hidden = dict.fromkeys(network.hidden_matrices())
    others = [weight for weight in weights if weight not in hidden]
    groups: list[dict[str, Any]] = [
        {"params": [weight for weight in others if weight.ndim > 1]},
        {"params": [weight for weight in others if weight.ndim <= 1], "weight_decay": 0.0},
    ]
    adam = torch.optim.AdamW(groups, weight_decay=weight_decay, fused=True)
    optimizers: dict[str, torch.optim.Optimizer] = {"optimizer": adam}
    if hidden:
        optimizers["muon"] = Muon(hidden, weight_decay)
    saver = Checkpoint(checkpoint, network=network, **optimizers)
    first = saver.restore()
    losses = []
    bar = tqdm(range(first, steps), "Warm start", initial=first, total=steps, delay=2, disable=None)
    for step in bar:
        torch.manual_seed(seed * 1_000_003 + step)
        rising, falling = (step + 1) / (_WARM_UP * steps), (1 - step / steps) / (1 - _WARM_UP)
        loss = network.imitation_loss(corpus.take(order[step * batch_size :][:batch_size]))
        if loss.requires_grad:
            network.zero_grad()
            loss.backward()
            if not torch.nn.utils.clip_grad_norm_(weights, 2.0).isfinite():
                raise InputError(
                    f"the warm start diverged at learning_rate={learning_rate}; lower it"
                )
            for optimizer in optimizers.values():
                for group in optimizer.param_groups:
                    group["lr"] = learning_rate * min(rising, falling, 1.0)
                optimizer.step()
            torch.autograd.graph.increment_version(weights)  # the fused step does not
        losses.append(loss.item())
        if on_step is not None:
            on_step(step + 1, losses[-1])
        saver.save_if_due(step + 1)
    network.zero_grad()
    return losses
