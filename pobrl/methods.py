"""The ways of picking sentences that have a name, behind one interface."""

from __future__ import annotations

import re
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

import pobrl
import summ_env
from summ_env.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from pobrl.picking import Why
    from summ_env.encoding import EncodedCorpus

BLENDS = ("pobrl", "warm-start")  # these take λ
LEARNED = (*BLENDS, "importance")  # these take a model
METHODS = (*LEARNED, "lead", "lead-N", "random", "mmr", "textrank", "lexrank", "oracle")


@dataclass(frozen=True)
class Method:
    """A named way to pick sentences.

    :param agent: Anything with SB3's ``predict`` that takes observations of any size. The oracle
        has none, since it reads the references.
    :param default_words: The limit when none is given, for an agent that never stops by itself.
    """

    name: str
    agent: Any
    default_words: int | None = None

    @property
    def blends(self) -> bool:
        """Whether the agent is a blend that takes clusters of any size."""
        return hasattr(self.agent, "weigh") and not hasattr(self.agent, "observation_space")

    def pick(
        self,
        corpus: EncodedCorpus,
        words: ArrayLike | None = None,
        sentences: ArrayLike | None = None,
    ) -> list[list[int]]:
        """Each cluster's sentences, in the order picked.

        A limit is one number, or one for each cluster. A blend that is given one goes on until
        nothing more fits, as the baselines do. Under a word limit, the coverage model then
        exchanges sentences to make better use of it.
        """
        return [list(picks) for picks in self.explained(corpus, words, sentences)]

    def explained(
        self, corpus: EncodedCorpus, words: ArrayLike | None, sentences: ArrayLike | None
    ) -> list[dict[int, Why]]:
        """The same, with a blend's view of each pick."""
        from pobrl.picking import Why, blend_picks

        if self.blends:
            made = blend_picks(self.agent, corpus, words, sentences)
            if words is None:
                return made
            from pobrl.search.appraisal import repacked

            return repacked(self, corpus, made, words, sentences)
        if words is None and sentences is None:
            words = self.default_words
        if self.agent is not None:
            picks = summ_env.rollout(self.agent, corpus, words, sentences)
        elif all(corpus.cluster(i).summaries for i in range(len(corpus))):
            picks = summ_env.greedy_oracle(corpus, words, sentences)
        else:
            raise InputError("the oracle picks by reading reference summaries, and there are none")
        return [dict.fromkeys(chosen, Why()) for chosen in picks]


def load_method(
    name: str | None = None, model: Any = None, lam: float | str | None = None
) -> Method:
    """Make one of ``METHODS``, by default ``"pobrl"``.

    :param model: For a learned method, a model's folder or a loaded agent; by default the shipped
        model.
    :param lam: For a blend, a number from 0 to 1 or ``"adaptive"``; by default the model's own.
    """
    name = "pobrl" if name is None else name
    method = _learned(name, model, lam) if name in LEARNED else _baseline(name)
    if model is not None and name not in LEARNED:
        raise InputError(f"the method {name} takes no model; only {', '.join(LEARNED)} do")
    if lam is not None and name not in BLENDS:
        raise InputError(f"the method {name} takes no λ; only {' and '.join(BLENDS)} do")
    return method


def _learned(name: str, model: Any, lam: float | str | None) -> Method:
    if model is None or isinstance(model, str | PathLike):
        stage = {"stage": name} if name == "warm-start" else {}
        agent = pobrl.load_model(model, **stage)
    elif name == "warm-start":
        raise InputError("warm-start needs a model's folder, not an agent that is already loaded")
    elif hasattr(model, "predict"):
        agent = model
    else:
        raise InputError(f"a model is a folder or an agent with predict, not {model!r:.60}")
    lam = 1.0 if name == "importance" else lam
    if lam is None:
        return Method(name, agent)
    if not hasattr(agent, "with_settings"):
        raise InputError(f"{type(agent).__name__} is not a blend, so it has no λ to set")
    return Method(name, agent.with_settings(lam=lam))


def _baseline(name: str) -> Method:
    from agents.baselines import DEFAULT_WORDS, LeadAgent, MMRAgent, RandomAgent
    from agents.centrality import CentralityAgent

    if lead := re.fullmatch(r"lead-([1-9][0-9]{0,5})", name):
        return Method(name, LeadAgent(int(lead[1])))
    kinds: dict[str, Any] = {"lead": LeadAgent, "random": RandomAgent, "mmr": MMRAgent}
    if name in kinds:
        return Method(name, kinds[name](words=None), DEFAULT_WORDS)
    if name in ("textrank", "lexrank"):
        return Method(name, CentralityAgent(name, words=None), DEFAULT_WORDS)
    if name == "oracle":
        return Method(name, None)
    raise InputError(f"no method named {name!r}; the methods are {', '.join(METHODS)}")
