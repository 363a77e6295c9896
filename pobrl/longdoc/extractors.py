"""Interchangeable ways to quote a document's most useful sentences."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from agents.baselines import Baseline
from pobrl.longdoc.classifier import Classifier
from pobrl.longdoc.labels import FEWEST_WORDS
from pobrl.longdoc.settings import BASELINES
from pobrl.methods import load_method
from pobrl.models import MANIFEST, load_model
from pobrl.summarizer import summarize
from pobrl.summary import Summary
from summ_env.cluster import Cluster
from summ_env.encoding import encode
from summ_env.errors import InputError
from summ_env.limits import check_characters
from summ_env.mdp import Observation


class Extractor:
    """``"pobrl"`` (the shipped model), one of ``BASELINES``, or the folder of a trained one."""

    def __init__(self, name: str | Path = "pobrl") -> None:
        self._agent = self._classifier = None
        if name in BASELINES:
            self._agent = load_method(str(name)).agent
        elif name == "pobrl" or (Path(name) / MANIFEST).exists():
            self._agent = load_model(None if name == "pobrl" else name)
        elif (Path(name) / "config.json").exists():
            self._classifier = Classifier(name)
        else:
            raise InputError(
                f"{name}: expected pobrl, {', '.join(BASELINES)}, or the folder of a PoBRL model "
                "or of a saliency classifier"
            )

    def __call__(
        self, documents: Sequence[str], words: int, names: Sequence[str] | None = None
    ) -> Summary:
        """At most ``words`` words of whole sentences, in source order."""
        agent = _ranking(self._classifier, (*documents,)) if self._classifier else self._agent
        extract = summarize(documents, words, model=agent, edited=False, names=names)
        # Filling a limit plugs its last gap with scraps, such as page numbers.
        kept = tuple(each for each in extract.sentences if len(each.text.split()) >= FEWEST_WORDS)
        return replace(extract, sentences=kept or extract.sentences)


class _Ranking(Baseline):
    """An agent for one cluster, whose sentences were scored beforehand."""

    def __init__(self, saliency: np.ndarray) -> None:
        super().__init__()
        self.saliency = saliency

    def scores(self, observation: Observation) -> np.ndarray:
        return self.saliency[None]


@lru_cache(maxsize=1)  # compression asks for the same documents at several lengths
def _ranking(classifier: Classifier, documents: tuple[str, ...]) -> _Ranking:
    check_characters(documents)
    corpus = encode([Cluster("", documents)])
    texts, long_enough = corpus.texts(0), np.flatnonzero(corpus.source.words >= FEWEST_WORDS)
    saliency = np.full(len(texts), -np.inf)
    saliency[long_enough] = classifier.saliency([texts[i] for i in long_enough])
    return _Ranking(saliency)
