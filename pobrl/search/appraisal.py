"""What a method thinks any summary of a cluster is worth, and why it would pick each sentence."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from agents.coverage.labels import BANDS
from agents.coverage.pointer import CoveragePointer
from agents.coverage.reader import CoverageReader
from agents.coverage.worth import Worth, worths
from agents.pointer import network_of
from pobrl.methods import Method
from pobrl.picking import Limits, Why, blend_picks
from pobrl.search.draft import Drafts, matches
from pobrl.search.moves import TYPICAL_WORDS, put, search
from summ_env.encoding import EncodedCorpus
from summ_env.mdp import Episodes

BIGRAM_WEIGHT = 1.5
"""In packing a word limit. On validation, ROUGE-2 gains more by it than ROUGE-1 loses."""
_LEAST_LAMBDA = 0.05
_LONGEST = 400, 1.6  # with no limit, at most this many words or times the reference's length


class Appraisal(NamedTuple):
    """A method's view of one cluster."""

    worth: Worth
    longest: int  # the most words that it would write
    reading: Worth | None = None  # a coverage blend's, before λ
    lam: float | None = None

    def why(self, picks: list[int], tokens: int) -> dict[int, Why]:
        """For a coverage blend, each pick's expected ROUGE, and how much of it came earlier."""
        assert self.reading is not None
        order = np.array(picks, np.int64)
        whole, new = (matches(self.reading, order, keep).tolist() for keep in (False, True))
        unit = 2 / (tokens + self.reading.reference)
        return {
            pick: Why(unit * alone, unit * (alone - added), self.lam)
            for pick, alone, added in zip(picks, whole, new, strict=True)
        }


def reader_of(agent: object) -> CoverageReader | None:
    """The reader of a blend whose scores follow from it alone, if ``agent`` is one."""
    pair = [network_of(getattr(agent, role, None)) for role in ("importance", "redundancy")]
    first, second = pair
    if not (isinstance(first, CoveragePointer) and isinstance(second, CoveragePointer)):
        return None
    usual = (first.role, second.role, getattr(agent, "rule", None))
    shared = first.encoder is second.encoder
    return first.encoder if shared and usual == ("importance", "redundancy", "score") else None


def appraise(method: Method, corpus: EncodedCorpus, limits: Limits) -> Iterator[Appraisal]:
    """One for each cluster. A coverage blend says it outright; any other ranks sentences."""
    reader = reader_of(method.agent)
    return _read(method, reader, corpus, limits) if reader else _ranked(method, corpus, limits)


def _read(
    method: Method, reader: CoverageReader, corpus: EncodedCorpus, limits: Limits
) -> Iterator[Appraisal]:
    agent = method.agent
    lams = [agent.lam] * len(corpus)
    if agent.lam == "adaptive":
        lams = agent.weigh(Episodes(corpus, None, limits.words).observe()).lam.tolist()
    for reading, lam in zip(worths(reader, corpus.source, limits.in_words()), lams, strict=True):
        worth = reading
        if lam != 0.5:  # which counts a repeated n-gram at just what it is expected to match
            new, weight = reading.matches[:, :1], (1 - lam) / max(lam, _LEAST_LAMBDA)
            worth = reading._replace(matches=new - np.float32(weight) * (new - reading.matches))
        longest = max(_LONGEST[0], round(_LONGEST[1] * reading.reference))
        yield Appraisal(worth, 0 if any(limits) else longest, reading, lam)


def _ranked(method: Method, corpus: EncodedCorpus, limits: Limits) -> Iterator[Appraisal]:
    """Sentences are worth less the later they are picked, when there is twice the room."""
    words = np.split(corpus.source.words, corpus.source.sentence_start[1:-1])
    if any(limits):
        ranked = method.pick(corpus, *(limit and 2 * limit for limit in limits))
        own = ranked
    else:
        own = method.pick(corpus)
        room = [max(2 * each[picks].sum(), 1) for each, picks in zip(words, own, strict=True)]
        ranked = method.pick(corpus, room)
    for lengths, first, later in zip(words, own, ranked, strict=True):
        order = list(dict.fromkeys(first + later))
        share = np.full(len(lengths), 0.1, np.float32)
        share[order] = 2.2 - 2 * lengths[order].cumsum() / lengths[order].sum()
        share *= TYPICAL_WORDS if limits.sentences else lengths
        places = np.arange(len(lengths) + 1)
        worth = Worth(places[:-1].astype(np.int32), places, share[:, None].repeat(BANDS, 1), 0.0)
        yield Appraisal(worth, int(lengths[first].sum()))


def explain(
    method: Method, appraisal: Appraisal, cluster: EncodedCorpus, picks: list[int]
) -> dict[int, Why]:
    """``picks`` in the same order, each with the blend's view of it if there is a blend."""
    if appraisal.reading is not None:
        return appraisal.why(picks, int(np.diff(cluster.source.token_start)[picks].sum()))
    if not method.blends:
        return dict.fromkeys(picks, Why())
    (views,) = blend_picks(method.agent, cluster, None, len(picks), only=picks)
    return {pick: views[pick] for pick in picks}


def repacked(
    method: Method,
    corpus: EncodedCorpus,
    made: list[dict[int, Why]],
    words: ArrayLike | None,
    sentences: ArrayLike | None,
    bigram_weight: float = BIGRAM_WEIGHT,
) -> list[dict[int, Why]]:
    """A coverage blend's picks, after exchanges that make better use of a word limit."""
    if reader_of(method.agent) is None:
        return made
    each = (np.broadcast_to(np.array(limit), len(corpus)).tolist() for limit in (words, sentences))
    groups = defaultdict(list)
    for index, limit in enumerate(map(Limits, *each)):
        if made[index]:
            groups[limit].append(index)
    better = list(made)
    for limits, indices in groups.items():
        group = corpus.take(indices)
        drafts = Drafts(group, limits)
        for row, appraisal in enumerate(appraise(method, group, limits)):
            draft = drafts.start(row, appraisal.worth.tilted(bigram_weight))
            picks = made[indices[row]]
            for pick in picks:
                put(draft, pick)
            search(draft, limits)
            kept = [pick for pick in picks if draft.sentences["chosen"][pick]]
            order = list(dict.fromkeys(kept + draft.picks())) or list(picks)
            better[indices[row]] = explain(method, appraisal, group.only(row), order)
    return better
