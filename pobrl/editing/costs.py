"""The judge's view of each sentence, as costs in a draft: the flaws that a reader would find."""

import numpy as np

from pobrl.editing.copies import shared_with
from pobrl.editing.judge import Judgement, Kind, Role, When, WordWhen
from pobrl.editing.passages import MOST_HEADINGS
from pobrl.editing.strays import strangeness
from pobrl.editing.terms import Terms
from pobrl.search.draft import BANNED, Draft, Drafts
from summ_env.encoding import Sentences, owners
from summ_env.mdp import NONE
from summ_env.tokens import CAPITAL, QUOTED

_MISLEADING = 3  # other flaws
_USUAL = 0.08  # the cost that a third of a news article's sentences are under
# What the judge is this sure of is a rule, and not a cost.
_SURELY_LEANS, _SURELY_SURNAME = 0.9, 0.7
_SURELY_JUNK, _JUNK_COST, _JUNK_IF_REPEATED = 0.85, 1.5, 0.5
SURNAME, _ANOTHER = 10.0, 0.5
_NOTES_AS_JUNK = 0.1  # to the judge, the lines of a memo look like a page's links
_ALL_STRANGE = 0.5
_SHORTEST = 5  # words in a sentence that says something


def set_costs(
    drafts: Drafts,
    text: Sentences,
    terms: Terms,
    judgement: Judgement,
    informal: np.ndarray,
    notes: np.ndarray,
) -> np.ndarray:
    """Fill in all that does not depend on the opening. The last two are each sentence's style.

    Returns each sentence's costs by ``When``, for ``open_with``.
    """
    sentences, roles = drafts.sentences, judgement.roles.numpy()
    cluster, place = owners(text.sentence_start), np.arange(len(sentences))
    first, top = text.sentence_start[cluster], place - text.depths()
    junk = (roles[:, Role.JUNK] > _SURELY_JUNK) & ~notes
    sound = np.maximum.accumulate(np.where(junk, NONE, place))
    before = np.append(NONE, sound[:-1])
    before = np.where((before < top) | (place - before > 1 + MOST_HEADINGS), NONE, before - first)

    costs = np.einsum("skw,sk->sw", judgement.flaws.numpy(), _gravity(text, terms, informal, notes))
    of_words = np.add.reduceat(judgement.word_flaws.numpy(), text.token_start[:-1])
    cost = costs[:, When.ALWAYS] + of_words[:, WordWhen.ALWAYS]
    usual_words = (np.bincount(cluster, text.words) / np.bincount(cluster))[cluster]
    quoted = text.tokens[text.token_start[:-1]] & QUOTED != 0  # and so part of something longer
    cost += (text.words < np.minimum(_SHORTEST, usual_words)) & ~quoted
    # A text unlike the news, all of whose sentences the judge doubts, still has better ones.
    low = text.sentence_start[:-1] + np.diff(text.sentence_start) // 3
    cost -= np.clip(cost[np.lexsort((cost, cluster))[low]][cluster] - _USUAL, 0, cost)
    surely_leans = roles[:, Role.LEANS] > _SURELY_LEANS
    junk &= (cost > _JUNK_COST) & (text.words >= _SHORTEST)  # a terse line looks like a heading
    twin = first + sentences["twin"]  # a site's own line is on each of its pages
    junk |= (roles[:, Role.JUNK] > _JUNK_IF_REPEATED) & ~notes & (np.bincount(twin)[twin] > 1)
    sentences["cost"] = np.where(junk | (surely_leans & (before == NONE)), BANNED, cost)
    sentences["before"], sentences["neighbour"] = before, np.where(surely_leans, before, NONE)
    sentences["leans"] = costs[:, When.AFTER_GAP] + of_words[:, WordWhen.AFTER_GAP]
    sentences["sets_up"], sentences["entry"] = costs[:, When.BEFORE_GAP], costs[:, When.ENTERS]
    sentences["part"], sentences["document"] = top - first, text.document
    sentences["repeats"], sentences["repeated"] = judgement.repeats.numpy().T
    _set_terms(drafts, text, terms, judgement, informal, first[terms.sentence])
    return costs


def _gravity(text: Sentences, terms: Terms, informal: np.ndarray, notes: np.ndarray) -> np.ndarray:
    """``(sentences, len(Kind))``: how many flaws one of each kind counts for."""
    gravity = np.ones((len(informal), len(Kind)), np.float32)
    gravity[:, Kind.MISLEADING] = _MISLEADING
    gravity[informal, Kind.SPEAKER] = 0
    gravity[notes, Kind.BOILERPLATE] = _NOTES_AS_JUNK
    # Files that have no subject in common are all wanted, and so are all reviews.
    least = np.minimum.reduceat(strangeness(text, terms), text.sentence_start[:-1])
    gravity[informal | (least >= _ALL_STRANGE)[owners(text.sentence_start)], Kind.UNRELATED] = 0
    return gravity


def _set_terms(
    drafts: Drafts,
    text: Sentences,
    terms: Terms,
    judgement: Judgement,
    informal: np.ndarray,
    first: np.ndarray,
) -> None:
    sentences, entries = drafts.sentences, drafts.terms
    sentences["term_start"], sentences["term_end"] = terms.start[:-1], terms.start[1:]
    entries["word"], entries["sentence"] = terms.word, terms.sentence - first
    entries["introducer"] = entries["sentence"][terms.introducer]
    entries["weight"], sentences["weight"] = terms.weight, terms.weights
    entries["news"] = terms.weight * judgement.telling.numpy()[terms.token]
    sentences["news"] = terms.by_sentence(entries["news"])
    is_name = text.tokens[terms.token] & CAPITAL != 0
    unexplained = judgement.unexplained.numpy()[terms.token]
    formal = ~informal[terms.sentence]
    surname = np.minimum(unexplained, 1 - unexplained[terms.introducer]) > _SURELY_SURNAME
    surname &= is_name & formal
    # Notes and reviews are all about one thing, so "the lid" needs no introduction.
    flaws = judgement.word_flaws.numpy()[terms.token].T * (is_name | formal)
    entries["unexplained"] = flaws[WordWhen.UNMET] + SURNAME * surname
    # A reader cannot see that "the probe" meant another in its own file, so no label says so.
    noun = ~is_name & formal & (terms.introducer != np.arange(len(first)))
    entries["foreign"] = flaws[WordWhen.UNMET_AT_HOME] + _ANOTHER * noun * unexplained


def apartness(shared: np.ndarray) -> np.ndarray:
    """The degrees of ``When.APART`` and the next, by the weight shared with the opening."""
    return np.exp(np.outer(shared, [-2, -1]))


def open_with(draft: Draft, costs: np.ndarray, opening: int, out_of_turn: bool) -> None:
    """Print the document of ``opening`` first, and then the others in turn.

    With ``out_of_turn`` the opening is first, and what is above it counts as another document.
    """
    sentences = draft.sentences
    top = sentences["part"][opening]
    first, end = opening if out_of_turn else top, sentences["part"].searchsorted(top, "right")
    rank, away = np.arange(len(sentences)), costs[:, When.AWAY].copy()
    rank[first:end] -= len(sentences) + end
    away[top:first], away[first:end] = costs[top:first, When.ABOVE], 0
    apart = costs[:, When.APART :] * apartness(shared_with(draft, opening))
    sentences["rank"] = rank
    sentences["cost"] += away + apart[:, 0]
    sentences["leans"] += apart[:, 1]
    sentences["entry"][top:end] = 0
    if first > top:
        rest = sentences[first:end]
        rest["part"] = first
        rest["cost"][(rest["neighbour"] != NONE) & (rest["neighbour"] < first)] = BANNED
        rest["before"][rest["before"] < first] = NONE
