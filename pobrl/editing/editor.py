"""The editor, who makes of a method's view of a cluster a summary that a reader can follow."""

from collections.abc import Iterator
from math import inf

import numpy as np

from pobrl.editing.copies import displaced
from pobrl.editing.costs import open_with, set_costs
from pobrl.editing.judge import Role, judge
from pobrl.editing.opening import LIKELY, best_opening, opening_merits
from pobrl.editing.passages import Flaw, Passages
from pobrl.editing.quotations import without_run_ons
from pobrl.editing.review import Review
from pobrl.editing.strays import find_strays
from pobrl.editing.style import styles_of
from pobrl.editing.terms import Terms
from pobrl.methods import Method
from pobrl.picking import Limits, Selection, Why
from pobrl.search.appraisal import appraise, explain
from pobrl.search.draft import BANNED, OPENING, Draft, Drafts
from pobrl.search.moves import clear, search, standing
from summ_env.encoding import EncodedCorpus
from summ_env.mdp import LARGEST, NONE

# These are in matches.
_STRICTNESS = (75, 200), (12.0, 2.5)  # for a flaw, by the words of room: the less, the more choice
_STRICTNESS_UNDER_LIMIT = (100, 200), (32.0, 16.0)
_STRICTNESS_WITH_QUERY = 16.0

# These are in flaws.
_QUERY_REWARD = 3.75  # for the best answer
_OPENING_WITH_QUERY = 1.5  # if it leaves no room for a good answer
_LEANS_LITTLE = 0.3

_SHORTER = 0.9  # than the predicted length: on validation, fewer flaws for no less ROUGE
_GOOD_ANSWER = 0.7  # of the best

_NO_MATCH = "no sentence has a word of the query, so it had no effect"
_UNFIT = "the sentences that have a word of the query could not be used"


def edit(
    method: Method, corpus: EncodedCorpus, limits: Limits, bare: bool = False
) -> Iterator[Selection]:
    """The summary of each cluster. With ``bare``, picks have no scores or near-copies.

    A query is the cluster's reference.
    """
    text = without_run_ons(corpus)
    terms = Terms(text)
    judgement, drafts = judge(text, terms), Drafts(corpus, limits, len(terms.word))
    roles = judgement.roles.numpy()
    styles = styles_of(text, roles[:, Role.OPENS])
    kinds = [(style.informal, style.notes) for style in styles]
    informal, notes = np.repeat(kinds, np.diff(text.sentence_start), 0).T
    costs = set_costs(drafts, text, terms, judgement, informal, notes)
    # Notes and reviews report no event, so they open on what most of them speak of.
    opens = np.where(informal, 0.5, roles[:, Role.OPENS])
    merits = opening_merits(drafts, text, terms, costs, opens, notes)
    relevance = terms.relevance(corpus.references) if len(corpus.references.tokens) else None

    views = zip(appraise(method, corpus, limits), find_strays(text, terms, styles), strict=True)
    for index, (appraisal, strays) in enumerate(views):
        cluster, rows = corpus.only(index), slice(*text.sentence_start[index : index + 2])
        draft, notices = drafts.start(index, appraisal.worth), list[str]()
        sentences = draft.sentences
        _leave_out(draft, strays, limits, appraisal.longest)
        draft.totals["strictness"] = _strictness(draft, limits)
        worth = standing(draft)
        review = Review(draft, Passages(cluster, styles[index], roles[rows]), worth)
        opening = best_opening(draft, review, merits[rows] + worth)
        answers = None if relevance is None else _steer(draft, relevance[rows])
        if opening is not None:
            out_of_turn = opens[rows][opening] > LIKELY and not styles[index].notes
            open_with(draft, costs[rows], opening, out_of_turn)
            sentences["cost"][opening] -= OPENING
        else:  # as when all of the text is in lists
            open_with(draft, costs[rows], 0, False)
        search(draft, limits, review)
        if answers is not None and opening is not None and not _is_answered(draft, answers):
            clear(draft)
            sentences["cost"][opening] += OPENING - _OPENING_WITH_QUERY
            search(draft, limits, review)
        picks = draft.in_print() or [_last_resort(draft, review, worth, limits, notices)]
        if relevance is not None and not relevance[rows][picks].any():
            notices.append(_UNFIT if relevance[rows].any() else _NO_MATCH)
        why = dict.fromkeys(picks, Why()) if bare else explain(method, appraisal, cluster, picks)
        copies = {} if bare else displaced(draft, picks)
        yield Selection(why, review.passages.trimmed(picks), copies, strays, notices)


def _leave_out(draft: Draft, strays: list[int], limits: Limits, longest: int) -> None:
    """Ban unrelated documents, and settle how much of the rest the summary may be."""
    sentences, room = draft.sentences, min(limits.words or LARGEST, longest or LARGEST)
    counted = sentences["twin"] == np.arange(len(sentences))
    if strays and not (unrelated := np.isin(sentences["document"], strays, kind="sort")).all():
        sentences["cost"][unrelated], counted[unrelated] = BANNED, False
    if not any(limits):
        room = min(room, sentences["words"].sum() // 2, sentences["words"] @ counted * 2 // 3)
        draft.totals["reference"] *= _SHORTER
    draft.totals["word_limit"] = room


def _strictness(draft: Draft, limits: Limits) -> float:
    if room := limits.in_words():
        return float(np.interp(room, *_STRICTNESS_UNDER_LIMIT))
    return float(np.interp(draft.totals["word_limit"][0], *_STRICTNESS))


def _steer(draft: Draft, relevance: np.ndarray) -> np.ndarray | None:
    """Reward the answers to a query, and return how good each is. ``None`` if there are none."""
    if not (best := relevance.max(where=draft.sentences["cost"] < BANNED, initial=0)):
        return None
    draft.sentences["cost"] -= _QUERY_REWARD * relevance / best
    draft.totals["strictness"] = max(draft.totals["strictness"][0], _STRICTNESS_WITH_QUERY)
    return relevance / best


def _is_answered(draft: Draft, answers: np.ndarray) -> bool:
    best = answers.max(where=draft.sentences["cost"] < BANNED, initial=0)
    return answers[draft.picks()].max(initial=0) >= _GOOD_ANSWER * best


def _last_resort(
    draft: Draft, review: Review, worth: np.ndarray, limits: Limits, notices: list[str]
) -> int:
    """One sentence for a summary that would be empty: the least flawed that fits."""

    def merit(s: int) -> tuple[bool, bool, bool, bool, float]:
        passage, own = review.passages[s], draft.sentences[s]
        whole = not passage.flaw and len(passage.sentences) == 1
        free = own["cost"] < BANNED and own["neighbour"] == NONE and own["leans"] < _LEANS_LITTLE
        alone = whole and free and review.stands_alone(passage)
        return alone, whole, own["words"] > 2, passage.flaw is not Flaw.BOILERPLATE, worth[s]

    fitting = np.flatnonzero(draft.sentences["words"] <= (limits.words or inf))
    best = max(fitting.tolist(), key=merit)
    if not merit(best)[0]:
        notices.append("no sentence that fits stands alone, so this one may need its context")
    return best
