"""The shipped model's recipe: learn to read, learn to skim, then actor-critic through the blend."""

import copy
import math
from dataclasses import dataclass

import torch

from agents.coverage.pointer import CoveragePointer
from agents.coverage.reader import CoverageReader
from agents.pointer import Pointer
from blending.agent import BlendedAgent
from blending.policy import BlendedPointer, BlendedPolicy
from pobrl.models import load_model
from pobrl.training import settings
from pobrl.training.run import Run
from summ_env.errors import InputError

NETWORK, INIT_STAGE = CoveragePointer, None
_LAMBDAS = (0.5, 0.48, 0.52)
_SCALES = (1.0, 3.0, 10.0)


@dataclass(frozen=True)
class Settings(settings.Settings):
    skim_epochs: float = 20
    gamma: float = 1.0
    validation_clusters: int = 3000

    def __post_init__(self) -> None:
        try:
            CoverageReader(**self.network)
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"network: {error}") from None


def recipe(run: Run) -> tuple[BlendedAgent, BlendedAgent]:
    """Return the trained blend, and the blend before actor-critic."""
    torch.manual_seed(run.settings.seed)
    reader = _first_reader(run)
    blend = BlendedPointer(
        CoveragePointer("importance", reader), CoveragePointer("redundancy", reader)
    ).to(run.device)
    agent = BlendedAgent(blend.importance, blend.redundancy)

    _learn_to_read(run, blend.importance, reader)
    reader.close.requires_grad_(False)
    if run.data.long is not None:
        epochs = run.settings.skim_epochs
        run.warm_start(
            "skim", blend.importance, run.data.long, epochs=epochs, batch_size=4, learning_rate=1e-2
        )
    reader.requires_grad_(False).half().float()  # so that it is stored at half the size
    warm = copy.deepcopy(agent)

    run.actor_critic("actor-critic", BlendedPolicy, blend, "gain", gae_lambda=0.5)
    fixed = [{"lam": lam} for lam in _LAMBDAS]
    adaptive = run.best_blend(agent, [{"lam": "adaptive", "scale": scale} for scale in _SCALES])
    return run.best_blend(adaptive, [*fixed, {"lam": "adaptive"}]), warm


def _learn_to_read(run: Run, network: Pointer, reader: CoverageReader) -> None:
    """One cycle of the learning rate for each pass, with the word and phrase vectors set back.

    Vectors that have seen a cluster before give its reference away, and the layers above them
    learn to trust that: four plain passes validate no better than a quarter of one.
    """
    tables = reader.close.embedding.weight, reader.close.phrases.vectors
    first = [table.detach().clone() for table in tables]
    # On a small corpus, smaller batches give more updates from the same passes over it.
    batch_size = min(run.settings.batch_size, 1 + len(run.data.train) // 50)
    for done in range(math.ceil(run.settings.epochs)):
        with torch.no_grad():
            for table, start in zip(tables, first, strict=True):
                table.copy_(start)
        epochs = min(1, run.settings.epochs - done)
        run.warm_start(f"warm-start-{done + 1}", network, epochs=epochs, batch_size=batch_size)


def _first_reader(run: Run) -> CoverageReader:
    if run.init is None:
        fresh = CoverageReader(**run.settings.network)
        run.word2vec(fresh.close.embedding, scale=0.3)
        return fresh
    reader: CoverageReader = load_model(run.init, INIT_STAGE).importance.encoder
    reader.renew_briefer(0)  # it was fitted to the reader as it stands, and to other summaries
    return reader
