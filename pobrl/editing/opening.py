"""The sentence that a summary opens with, or is at least built around."""

import numpy as np

from pobrl.editing.judge import When
from pobrl.editing.review import Review
from pobrl.editing.terms import Terms
from pobrl.search.draft import BANNED, Draft, Drafts
from summ_env.encoding import Sentences, owners
from summ_env.mdp import NONE

LIKELY = 0.1
"""The least chance of stating the event for which a sentence is printed out of its turn."""
_TRIED = 50


def opening_merits(
    drafts: Drafts,
    text: Sentences,
    terms: Terms,
    costs: np.ndarray,
    chance: np.ndarray,
    notes: np.ndarray,
) -> np.ndarray:
    """How well each sentence would open a summary, in matches, apart from what it is worth."""
    sentences, entries = drafts.sentences, drafts.terms
    unexplained = terms.by_sentence(entries["unexplained"] + entries["foreign"])
    cost = sentences["cost"] + sentences["leans"] + sentences["entry"] + costs[:, When.OPENS]
    cost += unexplained
    odds = 10 * np.log(chance + 0.02) - 12 * np.log(cost + 0.04)
    central = 25 * terms.echo(chance) + 45 * terms.kinship[owners(text.document_start())]
    return odds + central - np.where(notes, 10, 4) * np.log1p(text.depths())


def best_opening(draft: Draft, review: Review, merit: np.ndarray) -> int | None:
    """The best of the sentences that need no earlier one, and fit with any that must follow."""
    sentences, totals = draft.sentences, draft.totals[0]
    possible = (sentences["cost"] < BANNED) & (sentences["neighbour"] == NONE)
    candidates = np.flatnonzero(possible & (sentences["words"] <= totals["word_limit"]))
    for s in candidates[np.argsort(-merit[candidates])[:_TRIED]].tolist():
        run = review.run_from(review.passages[s])
        members = sentences[run.start : run.stop]
        if (
            run[:1] == range(s, s + 1)
            and len(run) <= totals["sentence_limit"]
            and members["words"].sum() <= totals["word_limit"]
            and members["cost"].max() < BANNED
        ):
            return s
    return None
