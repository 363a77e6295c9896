"""The sentence that a summary opens with, or is at least built around."""

import numpy as np

from pobrl.editing.judge import When
from pobrl.editing.review import Review
from pobrl.editing.terms import Terms
from pobrl.search.draft import BANNED, Draft, Drafts
from summ_env.mdp import NONE

LIKELY = 0.1
"""The least chance of stating the event for which a sentence is printed out of its turn."""
_TRIED = 50


def opening_merits(
    drafts: Drafts, terms: Terms, costs: np.ndarray, chance: np.ndarray, depth: np.ndarray
) -> np.ndarray:
    """How well each sentence would open a summary, in matches, apart from what it is worth."""
    sentences, entries = drafts.sentences, drafts.terms
    unexplained = terms.by_sentence(entries["unexplained"] + entries["foreign"])
    cost = sentences["cost"] + sentences["leans"] + sentences["entry"] + costs[:, When.OPENS]
    cost += unexplained
    return 25 * np.log(chance + 0.02) + 40 * terms.echo(chance) - 40 * cost - 10 * np.log1p(depth)


def best_opening(draft: Draft, review: Review, merit: np.ndarray) -> int | None:
    """The best of the sentences that need no other and fit."""
    sentences, totals = draft.sentences, draft.totals[0]
    possible = (sentences["cost"] < BANNED) & (sentences["neighbour"] == NONE)
    candidates = np.flatnonzero(possible & (sentences["words"] <= totals["word_limit"]))
    for s in candidates[np.argsort(-merit[candidates])[:_TRIED]].tolist():
        passage = review.passages[s]
        members = passage.sentences
        if (
            review.stands_alone(passage)
            and members.start == s
            and len(members) <= totals["sentence_limit"]
            and sentences["words"][s : members.stop].sum() <= totals["word_limit"]
        ):
            return s
    return None
