"""Greedy filling of a draft, one round of exchanges, and one of rebuilding.

Numba's cache of these kernels holds those of ``draft`` too, so delete it if only those change.
"""

from collections.abc import Callable

import numpy as np

from pobrl.picking import Limits
from pobrl.search.draft import (
    BANNED,
    OPENING,
    REACH,
    Draft,
    count_items,
    fits,
    flip,
    inner,
    kernel,
    matches,
    rouge,
    value,
)
from summ_env.mdp import LARGEST, NONE

_LARGEST_GROUP = 16  # sentences that one move may bring in
_HELPERS = 4  # of those, how many it may try because they would explain another
_WORTH_HELP = 0.15  # the least cost for which one is tried
_NEARLY = 0.9  # of the best merit: good enough to take without looking further
_MOST_TRIALS = 50_000  # picks × sentences; exchanges are quadratic, and gain little past this
_FORCED = 32  # sentences that ``rebuild`` tries
_FORCE = 100.0  # a reward, in flaws
_LEAST_GAIN = 1e-4
# The reward for each word is raised until the summary has this share of its limit.
_REWARDS = {0.1: 0.9, 0.25: 0.9, 0.6: 0.9, 1.5: 0.75, 4.0: 0.75, 10.0: 0.0}
TYPICAL_WORDS = 25  # in a sentence


def standing(draft: Draft) -> np.ndarray:
    """What each sentence would match by itself, with some allowance for its length."""
    alone = matches(draft.worth, np.arange(len(draft.sentences)), False)
    return alone * (TYPICAL_WORDS / (draft.sentences["words"] + 5)) ** 0.5


def search(draft: Draft, limits: Limits, review: Callable[[], bool] = bool) -> None:
    """Fill and improve ``draft``. ``review`` may drop sentences, and must then say so."""

    def make(move: Callable[..., None], *arguments: np.ndarray) -> None:
        move(draft, *arguments)
        while review():
            fill(draft)

    def is_full(share: float) -> bool:
        if limits.words and totals["words"] >= share * totals["word_limit"]:
            return True
        return not any(limits) or totals["sentences"] == limits.sentences

    totals, sentences = draft.totals[0], draft.sentences
    for reward, enough in _REWARDS.items() if any(limits) else [(0.0, 0.0)]:
        totals["per_word"] = reward if limits.words else 0
        totals["per_sentence"] = 0 if limits.words else TYPICAL_WORDS * reward
        make(fill)
        make(improve)
        if is_full(enough) and (any(limits) or len(sentences) > _FORCED):  # else most are in
            promise = standing(draft) - totals["strictness"] * sentences["cost"]
            make(rebuild, np.argsort(-promise, kind="stable")[:_FORCED])
        if is_full(enough):
            return


def clear(draft: Draft) -> None:
    """Take out every sentence."""
    while picks := draft.picks():
        drop(draft, picks[0])


@kernel()
def stranded(draft: Draft, cost: float) -> int:
    """A chosen sentence, but the opening, that pays at least ``cost`` for a word; or ``NONE``.

    Exchanges cannot mend this if several have the word, since each passes the cost to the next.
    """
    sentences, terms = draft.sentences, draft.terms
    for s in range(len(sentences)):
        own = sentences[s]
        if own.chosen and own.cost > -OPENING / 2:
            for i in range(own.term_start, own.term_end):
                if terms[i].unexplained >= cost:
                    j = draft.holders[terms[i].word]
                    while j != NONE and sentences[terms[j].sentence].rank >= own.rank:
                        j = terms[j].next
                    if j == NONE:
                        return s
    return NONE


@kernel()
def put(draft: Draft, s: int) -> None:
    """Choose ``s``, whatever it costs."""
    flip(draft, s)


@kernel()
def fill(draft: Draft) -> None:
    """Add the sentences that gain most for their length, while any gains."""
    draft.totals[0].logged = 0
    _fill(draft, np.int64(NONE))
    draft.totals[0].logged = 0


@inner
def _fill(draft: Draft, barred: int) -> None:
    sentences, totals = draft.sentences, draft.totals[0]
    for sentence in sentences:
        sentence.merit = np.inf
    bar = np.inf
    while bar > 0:
        best = 0.0
        for s in range(len(sentences)):
            own = sentences[s]
            if (
                own.chosen
                or own.serves
                or s == barred
                or totals.words + own.words > totals.word_limit
            ):
                continue
            if own.merit >= bar:  # merits mostly fall, so the others can wait
                mark, before, words = totals.logged, value(draft), totals.words
                own.merit = 0
                if _plain_gain(draft, s) > 0 and _bring(draft, s):
                    own.merit = (value(draft) - before) / (totals.words - words + 8) ** 0.7
                if own.merit >= bar:
                    for later in sentences[s + 1 : s + 2]:  # which may have leant on it
                        later.merit = np.inf
                    continue
                _undo(draft, mark)
            best = max(best, own.merit)
        bar = _NEARLY * best


@kernel()
def improve(draft: Draft) -> None:
    """Try the summary without each of its sentences, filling the room that leaves."""
    sentences, totals = draft.sentences, draft.totals[0]
    for s in range(len(sentences)):
        if sentences[s].chosen and totals.sentences * len(sentences) <= _MOST_TRIALS:
            before = value(draft)
            drop(draft, s)
            if value(draft) > before - OPENING / 2:
                _prune(draft)
                _fill(draft, s)
            if value(draft) < before + _LEAST_GAIN:
                _undo(draft, np.int64(0))
            totals.logged = 0


@kernel()
def rebuild(draft: Draft, candidates: np.ndarray) -> None:
    """Try the summary with each of ``candidates`` forced in, and the rest mended around it."""
    sentences, totals = draft.sentences, draft.totals[0]
    for s in candidates:
        own = sentences[s]
        if totals.sentences * len(sentences) > _MOST_TRIALS:
            break
        if own.chosen or own.serves or own.cost >= BANNED:
            continue
        before, limits = value(draft), (totals.word_limit, totals.sentence_limit)
        own.cost -= _FORCE
        totals.word_limit = totals.sentence_limit = LARGEST
        brought = _bring(draft, s)
        totals.word_limit, totals.sentence_limit = limits
        if brought:
            _prune(draft)
            while not fits(draft):
                drop(draft, _least_missed(draft))
            _fill(draft, np.int64(NONE))
        own.cost += _FORCE
        totals.cost += _FORCE * own.chosen
        if value(draft) < before + _LEAST_GAIN:
            _undo(draft, np.int64(0))
        totals.logged = 0


@inner
def _least_missed(draft: Draft) -> int:
    """The chosen sentence that gains least for its length."""
    totals, worst, least = draft.totals[0], NONE, np.inf
    for s in range(len(draft.sentences)):
        if draft.sentences[s].chosen:
            mark, before, words = totals.logged, value(draft), totals.words
            drop(draft, s)
            merit = (before - value(draft)) / (words - totals.words + 8) ** 0.7
            _undo(draft, mark)
            if merit < least:
                worst, least = s, merit
    return worst


@inner
def _add(draft: Draft, s: int) -> bool:
    """Add ``s`` and all that it requires. False if that is too much, and left half done."""
    sentences, totals = draft.sentences, draft.totals[0]
    first = done = totals.logged
    _log(draft, s)
    while done < totals.logged <= first + _LARGEST_GROUP:
        s = draft.log[done]
        own, done = sentences[s], done + 1
        left = s - 1 if s > 0 and sentences[s - 1].tied else NONE
        for other in (np.int64(own.neighbour), np.int64(own.antecedent), left, s + own.tied):
            if other != NONE and not sentences[other].chosen:
                _log(draft, other)
    return done == totals.logged


@kernel()
def drop(draft: Draft, s: int) -> None:
    """Take out ``s`` and all that requires it."""
    sentences, done = draft.sentences, draft.totals[0].logged
    _log(draft, s)
    while done < draft.totals[0].logged:
        s, done = draft.log[done], done + 1
        for t in range(max(s - 1, 0), min(s + REACH + 1, len(sentences))):
            own = sentences[t]
            if own.chosen and (
                s == own.neighbour
                or s == own.antecedent
                or (abs(t - s) == 1 and sentences[min(s, t)].tied)
            ):
                _log(draft, t)


@inner
def _plain_gain(draft: Draft, s: int) -> float:
    """What ``s`` would gain, but for its dealings with other sentences. This is quick."""
    own, totals = draft.sentences[s], draft.totals[0]
    added = count_items(draft.worth, draft.uses, s, np.int64(1))
    count_items(draft.worth, draft.uses, s, np.int64(-1))
    after = rouge(totals, totals.matches + added, totals.tokens + own.tokens)
    gain = after - rouge(totals, totals.matches, totals.tokens)
    return gain + totals.per_word * own.words + totals.per_sentence - totals.strictness * own.cost


@inner
def _bring(draft: Draft, s: int) -> bool:
    """Add ``s`` with as many of the sentences that would explain it as gain most."""
    totals = draft.totals[0]
    first = kept = totals.logged
    best = -np.inf
    for _ in range(1 + _HELPERS):
        if s == NONE or not _add(draft, s) or not fits(draft):
            break
        if value(draft) > best:
            best, kept = value(draft), totals.logged
        s = _most_missed(draft, first)
    _undo(draft, kept)
    return kept > first


@inner
def _most_missed(draft: Draft, first: int) -> int:
    """The sentence whose absence costs most to those in the log from ``first`` on."""
    sentences, missed, most = draft.sentences, NONE, _WORTH_HELP
    for i in range(first, draft.totals[0].logged):
        own = sentences[draft.log[i]]
        if own.leans > most and own.before != NONE and not sentences[own.before].chosen:
            missed, most = own.before, own.leans
        for j in range(own.term_start, own.term_end):
            term = draft.terms[j]
            cost = term.foreign + term.unexplained * (term.next == NONE)
            if cost > most and not sentences[term.introducer].chosen:
                missed, most = term.introducer, cost
    return missed


@inner
def _prune(draft: Draft) -> None:
    """Drop what the summary is better without, such as a sentence that has lost its neighbour."""
    for s in range(len(draft.sentences)):
        if draft.sentences[s].chosen:
            mark, before = draft.totals[0].logged, value(draft)
            drop(draft, s)
            if value(draft) < before + _LEAST_GAIN:
                _undo(draft, mark)


@inner
def _log(draft: Draft, s: int) -> None:
    totals = draft.totals[0]
    draft.log[totals.logged] = s
    totals.logged += 1
    flip(draft, s)


@inner
def _undo(draft: Draft, mark: int) -> None:
    totals = draft.totals[0]
    while totals.logged > mark:
        totals.logged -= 1
        flip(draft, np.int64(draft.log[totals.logged]))
