"""Any agent with SB3's ``predict``, run over a whole corpus."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from summ_env.encoding import EncodedCorpus
from summ_env.errors import InputError
from summ_env.features import FEATURES, flat_features
from summ_env.mdp import Episodes

Picks = TypeVar("Picks")

_BATCH_CLUSTERS = 256
_BATCH_TOKENS = 65_536


def batches(corpus: EncodedCorpus) -> Iterator[np.ndarray]:
    """The indices of all clusters, in batches of like size whose padded size is bounded."""
    tokens = np.diff(corpus.source.token_start[corpus.source.sentence_start])
    order = np.argsort(-tokens, kind="stable")
    while len(order):
        size = np.clip(_BATCH_TOKENS // max(tokens[order[0]], 1), 1, _BATCH_CLUSTERS)
        batch, order = order[:size], order[size:]
        yield batch


def rollout(
    agent: Any,
    corpus: EncodedCorpus,
    words: ArrayLike | None = None,
    sentences: ArrayLike | None = None,
) -> list[list[int]]:
    """The agent's deterministic picks for each cluster, in the order made.

    ``words`` and ``sentences`` limit the summaries, with one number for all or one for each.
    A policy that was built for a fixed ``observation_space`` sees each cluster padded or cut to
    that space, as features if it is ``SentenceFeatures``' (which fixes no number of tokens), and
    through its ``VecNormalize`` if it has one.
    """
    sizes, wants_features = _fixed_sizes(agent)
    takes_masks = "action_masks" in inspect.signature(agent.predict).parameters

    def act(episodes: Episodes) -> list[list[int]]:
        state, starting = None, np.ones_like(episodes.done)
        while not episodes.done.all():
            seen: Any = episodes.observe()
            masks = {"action_masks": seen["action_mask"].astype(bool)} if takes_masks else {}
            if wants_features:
                seen = flat_features(seen)
            seen = normalized(agent, seen)
            actions, state = agent.predict(
                seen, state=state, episode_start=starting, deterministic=True, **masks
            )
            if np.size(actions) != len(starting):
                raise InputError("predict is given a batch of observations, and must act on each")
            episodes.step(actions)
            starting = np.zeros_like(starting)
        return episodes.picks()

    return play(act, corpus, words, sentences, **sizes)


def normalized(agent: Any, observation: Any) -> Any:
    """As the agent's ``VecNormalize`` would show it, if it has one."""
    normalizer = getattr(agent, "get_vec_normalize_env", lambda: None)()
    return observation if normalizer is None else normalizer.normalize_obs(observation)


def play(
    act: Callable[[Episodes], list[Picks]],
    corpus: EncodedCorpus,
    words: ArrayLike | None,
    sentences: ArrayLike | None,
    **sizes: int,
) -> list[Picks]:
    """What ``act`` gives for each cluster, when it takes each batch of episodes to its end."""
    picks: dict[int, Picks] = {}
    for clusters in batches(corpus):
        word_limit, sentence_limit = (
            None if limit is None else np.broadcast_to(limit, len(corpus))[clusters]
            for limit in (words, sentences)
        )
        episodes = Episodes(corpus.take(clusters), None, word_limit, sentence_limit, **sizes)
        picks.update(zip(clusters.tolist(), act(episodes), strict=True))
    return [picks[cluster] for cluster in range(len(corpus))]


def _fixed_sizes(agent: Any) -> tuple[dict[str, int], bool]:
    """The sizes that the agent's spaces fix, if any, and whether it reads features."""
    policy = getattr(agent, "policy", agent)
    space = getattr(policy, "observation_space", None)
    if space is None or getattr(policy, "any_size", False):
        return {}, False
    sizes = {"max_sentences": int(policy.action_space.n) - 1}
    if space.shape is not None:
        if space.shape != (policy.action_space.n * len(FEATURES),):
            raise InputError(
                f"the agent observes {space.shape}, which is neither the env's space nor "
                "SentenceFeatures'; score it by giving pobrl.evaluate (agent, make_env)"
            )
        return sizes, True
    return {**sizes, "max_tokens": space["tokens"].shape[0]}, False
