"""What may trouble a reader of each sentence, as costs in a draft.

A cost is the number of flaws that a reader is expected to find. ``benchmarks.flaws`` fits the
weights, which are rounded here, to model-labelled flaws in summaries.
"""

import numpy as np

from pobrl.editing.copies import shared_with
from pobrl.editing.judge import Judgement, Role
from pobrl.editing.passages import MOST_HEADINGS
from pobrl.editing.strays import strangeness
from pobrl.editing.terms import Terms
from pobrl.search.draft import BANNED, Draft, Drafts
from summ_env.encoding import Sentences, owners
from summ_env.mdp import NONE
from summ_env.tokens import CAPITAL, QUOTED

_JUNK, _VOICE, _LEANS, _SETS_UP, _NAME, _NOUN = 0.95, 0.5, 0.24, 0.76, 0.53, 0.23  # times the doubt
_GIVEN = 0.022  # times the weight of any word that its document has had and the summary has not
_STRANGE_DOCUMENT, _VOICED_DOCUMENT = 1.7, 0.66  # for turning to one
_STRANGE, _ABOVE = 0.36, 0.2  # for each sentence from one, and for each from above the opening
_UNRELATED = 0.13  # for a jump to a sentence that shares nothing with the opening

_SURE = 0.7  # of a leaning or a surname, which is then a rule and not a cost
_SURELY_JUNK = 0.85
_ALL_STRANGE = 0.5
_SHORTEST = 5  # words in a sentence that says something


def set_costs(
    drafts: Drafts, text: Sentences, terms: Terms, judgement: Judgement, personal: np.ndarray
) -> None:
    """Fill in all that does not depend on the opening. ``personal`` is each sentence's style."""
    sentences, roles = drafts.sentences, judgement.roles
    cluster, place = owners(text.sentence_start), np.arange(len(sentences))
    first, top = text.sentence_start[cluster], place - text.depths()
    sound = np.maximum.accumulate(np.where(roles[:, Role.JUNK] < _SURELY_JUNK, place, NONE))
    before = np.append(NONE, sound[:-1])
    before = np.where((before < top) | (place - before > 1 + MOST_HEADINGS), NONE, before - first)

    doubts = doubt(roles)
    usual_words = (np.bincount(cluster, text.words) / np.bincount(cluster))[cluster]
    cost = _JUNK * doubts[:, Role.JUNK] + _VOICE * doubts[:, Role.VOICE] * ~personal
    quoted = text.tokens[text.token_start[:-1]] & QUOTED != 0  # and so part of something longer
    cost += (text.words < np.minimum(_SHORTEST, usual_words)) & ~quoted
    # A text unlike the news, all of whose sentences the judge doubts, still has better ones.
    low = text.sentence_start[:-1] + np.diff(text.sentence_start) // 3
    cost = np.maximum(cost - cost[np.lexsort((cost, cluster))[low]][cluster], 0)
    surely_leans = roles[:, Role.LEANS] > _SURE
    is_junk = (roles[:, Role.JUNK] > _SURELY_JUNK) & (cost > _JUNK * doubt(_SURELY_JUNK))
    is_junk &= text.words >= _SHORTEST  # a terse note looks like a heading
    sentences["cost"] = np.where(is_junk | (surely_leans & (before == NONE)), BANNED, cost)
    sentences["before"], sentences["neighbour"] = before, np.where(surely_leans, before, NONE)
    sentences["leans"] = _LEANS * doubts[:, Role.LEANS]
    sentences["sets_up"] = _SETS_UP * doubts[:, Role.SETS_UP]
    sentences["part"], sentences["document"] = top - first, text.document
    # An article's first sentences all tell the same event, however they word it.
    early = 1.2 * roles[:, Role.OPENS] ** 0.5 + 4.2 / (3 + place - top)
    sentences["repeats"] = early - 0.2 * np.log(terms.weights + 3) - 9.45
    # Files that have no subject in common are all wanted, and so are all reviews.
    strange = strangeness(text, terms) * ~personal
    strange *= (np.minimum.reduceat(strange, text.sentence_start[:-1]) < _ALL_STRANGE)[cluster]
    voice = document_voice(text, roles) * ~personal
    sentences["entry"] = _STRANGE_DOCUMENT * strange + _VOICED_DOCUMENT * voice
    sentences["away"] = _STRANGE * strange
    is_name = text.tokens[terms.token] & CAPITAL != 0
    # Notes and reviews are all about one thing, so "the lid" needs no introduction.
    unexplained = judgement.unexplained[terms.token] * (is_name | ~personal[terms.sentence])
    _set_terms(drafts, terms, is_name, unexplained, first[terms.sentence])


def _set_terms(
    drafts: Drafts, terms: Terms, is_name: np.ndarray, unexplained: np.ndarray, first: np.ndarray
) -> None:
    sentences, entries = drafts.sentences, drafts.terms
    sentences["term_start"], sentences["term_end"] = terms.start[:-1], terms.start[1:]
    sentences["weight"] = terms.weights
    entries["word"], entries["weight"] = terms.word, terms.weight
    entries["sentence"] = terms.sentence - first
    entries["introducer"] = entries["sentence"][terms.introducer]
    doubts = doubt(unexplained)
    is_new = terms.introducer == np.arange(len(first))
    surname = is_name & (unexplained > _SURE) & (unexplained[terms.introducer] < 1 - _SURE)
    given = _GIVEN * terms.weight * ~is_new
    entries["unexplained"] = _NAME * doubts * is_name * np.where(surname, 20, 1) + given
    # A name means the same in any document, unlike "the agency". A noun that its document has not
    # used can only point at the sentence before.
    points_back = is_new & (sentences["before"][terms.sentence] != NONE)
    entries["foreign"] = _NOUN * doubts * ~is_name * ~points_back
    sentences["leans"] += terms.by_sentence(_NOUN * doubts * ~is_name * points_back)


def open_with(draft: Draft, opening: int, out_of_turn: bool) -> None:
    """Print the document of ``opening`` first, and then the others in turn.

    With ``out_of_turn`` the opening is first, and what is above it counts as another document.
    """
    sentences = draft.sentences
    overlap = shared_with(draft, opening)
    sentences["leans"] += _UNRELATED * np.exp(-2 * overlap)

    top = sentences["part"][opening]
    first, end = opening if out_of_turn else top, sentences["part"].searchsorted(top, "right")
    rank, away = np.arange(len(sentences)), sentences["away"]
    rank[first:end] -= len(sentences) + end
    away[top:first], away[first:end] = _ABOVE, 0
    sentences["rank"] = rank
    sentences["cost"] += away
    sentences["entry"][top:end] = 0
    if first > top:
        rest = sentences[first:end]
        rest["part"] = first
        rest["cost"][(rest["neighbour"] != NONE) & (rest["neighbour"] < first)] = BANNED
        rest["before"][rest["before"] < first] = NONE


def document_voice(text: Sentences, roles: np.ndarray) -> np.ndarray:
    """For each sentence, how much of its document is a nameless voice, as a statement's is."""
    document = owners(text.document_start())
    return (
        np.bincount(document, roles[:, Role.VOICE] * text.words) / np.bincount(document, text.words)
    )[document]


def doubt(chance: np.ndarray | float) -> np.ndarray:
    """Minus the log of the chance that nothing is wrong, kept finite."""
    return -np.log1p(-0.98 * chance)
