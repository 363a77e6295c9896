"""Model folders: ``model.json`` and ``weights.safetensors``. Loading one runs no code from it."""

import hashlib
import os
import pkgutil
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from agents.pointer import Pointer, network_of
from blending.agent import BlendedAgent
from pobrl.manifest import read_manifest, write_manifest
from summ_env.atomic import replacing
from summ_env.errors import InputError
from summ_env.vocabulary import vocabulary_hash

PRETRAINED = Path(__file__).parent / "pretrained"
MANIFEST, WEIGHTS = "model.json", "weights.safetensors"
_FORMAT, _VERSION = "PoBRL model", 1
_ROLES = ("importance", "redundancy")
_WARM = "warm-start"
_NETWORKS = {
    "CoveragePointer": "agents.coverage.pointer",
    "HierarchicalPointer": "agents.hierarchical.network",
}


def save_model(
    agent: BlendedAgent,
    path: str | os.PathLike[str],
    *,
    warm_start: BlendedAgent | None = None,
    training: dict[str, Any] | None = None,
    overwrite: bool = False,
) -> None:
    """Save a blend of two pointer agents. An encoder that they share is stored once.

    ``warm_start`` is the same blend before actor-critic, of which only the differences are stored.
    ``training`` is a record of how the model was made.
    """
    folder = Path(path)
    if not overwrite and any((folder / name).exists() for name in (MANIFEST, WEIGHTS)):
        raise InputError(f"{folder} already holds a model; pass overwrite=True to replace it")
    pair = networks_of(agent)
    weights = _weights(pair)
    content = {
        "vocabulary": vocabulary_hash(),
        "agents": {
            role: {"network": type(network).__name__, "settings": network.settings}
            for role, network in pair.items()
        },
        "shared_encoder": pair["importance"].encoder is pair["redundancy"].encoder,
        "blend": agent.settings,
        "training": training,
    }
    if warm_start is not None:
        content[_WARM] = warm_start.settings
        earlier = _weights(networks_of(warm_start))
        for name, weight in list(weights.items()):
            if not torch.equal(earlier[name], weight):
                weights[f"{_WARM}.{name}"] = earlier[name]
    stored = safetensors.torch.save({name: _smallest(weight) for name, weight in weights.items()})
    with replacing(folder / WEIGHTS) as scratch:
        scratch.write_bytes(stored)
        content["weights"] = _describe(stored)
        write_manifest(folder / MANIFEST, _FORMAT, _VERSION, content)  # if it fails, both stay


def load_model(
    path: str | os.PathLike[str] | None = None, stage: str | None = None
) -> BlendedAgent:
    """Load a model folder, or the shipped model. ``stage="warm-start"`` undoes actor-critic."""
    folder = PRETRAINED if path is None else Path(path)
    content = read_manifest(folder / MANIFEST, _FORMAT, _VERSION)
    if content.get("vocabulary") != vocabulary_hash():
        raise InputError(
            f"{folder}: expected vocabulary {vocabulary_hash()}, found {content.get('vocabulary')}"
        )
    if stage is not None and (stage != _WARM or stage not in content):
        raise InputError(f"{folder}: this model was saved without a stage called {stage!r}")
    if not (folder / WEIGHTS).is_file():
        raise InputError(f"{folder}: expected {WEIGHTS} beside {MANIFEST}, found no such file")
    stored = (folder / WEIGHTS).read_bytes()
    if _describe(stored) != content.get("weights"):
        raise InputError(
            f"{folder / WEIGHTS} is cut short or damaged: expected {content.get('weights')}, "
            f"found {_describe(stored)}"
        )
    weights = safetensors.torch.load(stored)
    try:
        with torch.random.fork_rng(devices=[]):  # loading leaves the caller's seed alone
            pair = nn.ModuleDict({role: _build(**content["agents"][role]) for role in _ROLES})
        if content["shared_encoder"]:
            pair["redundancy"].encoder = pair["importance"].encoder
        for name, weight in _weights(pair).items():
            weight.copy_(weights.get(f"{stage}.{name}", weights[name]))
        return BlendedAgent(pair["importance"], pair["redundancy"], **content[stage or "blend"])
    except (KeyError, TypeError, RuntimeError) as error:
        raise InputError(f"{folder}: {MANIFEST} does not describe {WEIGHTS} ({error!r})") from None


def networks_of(agent: BlendedAgent) -> Any:
    """The blend's two networks as one module, keyed by role."""
    networks = {role: network_of(getattr(agent, role, None)) for role in _ROLES}
    if any(type(network).__name__ not in _NETWORKS for network in networks.values()):
        raise InputError(
            "a model folder holds a BlendedAgent of PoBRL's own pointer policies; "
            "save other agents with their own save method"
        )
    return nn.ModuleDict(networks)  # type: ignore[arg-type]


def _build(network: str, settings: dict[str, Any]) -> Pointer:
    return pkgutil.resolve_name(f"{_NETWORKS[network]}:{network}")(**settings)


def _weights(pair: nn.Module) -> dict[str, Tensor]:
    """Every weight, with a shared encoder's under the importance agent alone."""
    shared = pair.get_submodule("importance.encoder") is pair.get_submodule("redundancy.encoder")
    return {
        name: weight
        for name, weight in pair.state_dict().items()
        if not (shared and name.startswith("redundancy.encoder."))
    }


def _smallest(weight: Tensor) -> Tensor:
    """A copy on the CPU, in half precision if that loses nothing."""
    half = weight.half()
    return (
        (half if torch.equal(half.to(weight.dtype), weight) else weight.clone()).cpu().contiguous()
    )


def _describe(stored: bytes) -> str:
    return f"{len(stored)} bytes with SHA-256 {hashlib.sha256(stored).hexdigest()[:16]}"
