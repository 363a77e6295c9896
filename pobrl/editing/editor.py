"""The editor, who makes of a method's view of one cluster a summary that a reader can follow."""

from collections.abc import Iterator
from math import inf

import numpy as np

from pobrl.editing import speakers
from pobrl.editing.copies import displaced
from pobrl.editing.costs import open_with, set_costs
from pobrl.editing.judge import Role, judge
from pobrl.editing.passages import Flaw, Passage, Passages
from pobrl.editing.quotations import without_run_ons
from pobrl.editing.strays import find_strays
from pobrl.editing.style import styles_of
from pobrl.editing.terms import Terms
from pobrl.methods import Method
from pobrl.picking import Limits, Selection
from pobrl.search.appraisal import appraise, explain, matches
from pobrl.search.draft import BANNED, OPENING, REACH, Draft, Drafts
from pobrl.search.moves import drop, search
from summ_env.encoding import EncodedCorpus
from summ_env.mdp import LARGEST, NONE

_STRICTNESS, _STRICTNESS_UNDER_LIMIT = 5.0, 12.0  # where there is more choice than room
_QUERY_REWARD = 60.0  # in matches, for the best answer
_OPENING_WITH_QUERY = 25.0  # so that the answer comes first
_LEANS_LITTLE = 0.1
_OPENINGS_TRIED = 50


def edit(method: Method, corpus: EncodedCorpus, limits: Limits) -> Iterator[Selection]:
    """The summary of each cluster. A query is the cluster's reference."""
    text = without_run_ons(corpus)
    judgement, terms, styles = judge(text), Terms(text), styles_of(text)
    drafts = Drafts(corpus, limits, len(terms.word))
    set_costs(drafts, text, terms, judgement, styles)
    opens = _openings(drafts, terms, judgement.roles[:, Role.OPENS])
    relevance = terms.relevance(corpus.references) if len(corpus.references.tokens) else None
    views = zip(appraise(method, corpus, limits), find_strays(text, terms, styles), strict=True)
    for index, (appraisal, strays) in enumerate(views):
        cluster, rows = corpus.only(index), slice(*text.sentence_start[index : index + 2])
        editor = _Editor(
            drafts.start(index, appraisal.worth), Passages(cluster, styles[index]), limits
        )
        editor.leave_out(strays, appraisal.longest)
        picks = editor.pick(opens[rows], None if relevance is None else relevance[rows])
        yield Selection(
            explain(method, appraisal, cluster, picks),
            editor.passages.trimmed,
            displaced(editor.draft, picks),
            strays,
            editor.notices,
        )


def _openings(drafts: Drafts, terms: Terms, chance: np.ndarray) -> np.ndarray:
    """How well each sentence would open a summary, in matches, apart from what it is worth."""
    sentences, entries = drafts.sentences, drafts.terms
    unexplained = terms.by_sentence(entries["unexplained"] + entries["foreign"])
    costs = sentences["cost"] + sentences["leans"] + unexplained
    return 25 * np.log(chance + 1e-3) + 40 * terms.echo(chance) - 20 * costs


class _Editor:
    """Runs the search on one cluster, and applies the rules to the text of what it chooses."""

    def __init__(self, draft: Draft, passages: Passages, limits: Limits) -> None:
        self.draft, self.passages, self._limits = draft, passages, limits
        self._sentences = draft.sentences
        self._requirements: dict[Passage, list[Passage | None]] = {}
        self._placed: set[Passage] = set()
        self.notices: list[str] = []

    def leave_out(self, strays: list[int], longest: int) -> None:
        """Ban unrelated documents, and settle how much of the rest the summary may be."""
        sentences, room = self._sentences, min(self._limits.words or LARGEST, longest or LARGEST)
        counted = sentences["twin"] == np.arange(len(sentences))
        if strays and not (unrelated := np.isin(sentences["document"], strays)).all():
            sentences["cost"][unrelated], counted[unrelated] = BANNED, False
        if not any(self._limits):
            room = min(room, sentences["words"] @ counted // 2)
        self.draft.totals["word_limit"] = room

    def pick(self, opens: np.ndarray, relevance: np.ndarray | None) -> list[int]:
        """The summary in the order to print it, given how well each sentence would open it."""
        sentences, reward = self._sentences, OPENING
        strictness = _STRICTNESS_UNDER_LIMIT if any(self._limits) else _STRICTNESS
        self.draft.totals["strictness"] = strictness
        worth = matches(self.draft.worth, np.arange(len(sentences)), False)
        opening = self._opening(opens + worth * (25 / (sentences["words"] + 5)) ** 0.5)
        if relevance is not None:
            if best := relevance.max(where=sentences["cost"] < BANNED, initial=0):
                sentences["cost"] -= _QUERY_REWARD / strictness * relevance / best
                reward = _OPENING_WITH_QUERY / strictness
            else:
                self.notices.append("no sentence has a word of the query, so it had no effect")
        if opening is not None:
            open_with(self.draft, opening)
            sentences["cost"][opening] -= reward
            search(self.draft, self._limits, self._review)
        picks = sorted(self.draft.picks(), key=sentences["rank"].__getitem__)
        return picks or [self._last_resort(worth)]

    def _opening(self, merit: np.ndarray) -> int | None:
        """The best of the sentences that need no other and fit."""
        sentences, totals = self._sentences, self.draft.totals[0]
        possible = (sentences["cost"] < BANNED) & (sentences["neighbour"] == NONE)
        candidates = np.flatnonzero(possible & (sentences["words"] <= totals["word_limit"]))
        for s in candidates[np.argsort(-merit[candidates])[:_OPENINGS_TRIED]].tolist():
            passage = self.passages[s]
            members = passage.sentences
            if (
                not (passage.flaw or self._required(passage))
                and members.start == s
                and len(members) <= totals["sentence_limit"]
                and sentences["words"][s : members.stop].sum() <= totals["word_limit"]
            ):
                return s
        return None

    def _required(self, passage: Passage) -> list[Passage | None]:
        if passage not in self._requirements:
            needed = () if passage.flaw else speakers.required(passage, self.passages)
            self._requirements[passage] = list(needed)
        return self._requirements[passage]

    def _review(self) -> bool:
        """Apply the rules to the text of what is newly chosen. True if any had to be dropped."""
        sentences, dropped = self._sentences, False
        for passage in dict.fromkeys(map(self.passages.__getitem__, self.draft.picks())):
            if passage in self._placed:
                continue
            self._placed.add(passage)
            first, end = passage.sentences.start, passage.sentences.stop
            needed = self._required(passage)
            if not (needed or passage.flaw or end - first > 1):
                continue
            needed = list(dict.fromkeys(needed))
            places = [
                p.sentences[0 if p.sentences[0] > first else -1] for p in needed if p and not p.flaw
            ]
            part = sentences["part"][first]
            banned = passage.flaw or len(places) < len(needed) or len(places) > 2
            banned = banned or any(s < part or first - s > REACH for s in places)
            if banned or not all(sentences["chosen"][s] for s in (*places, *passage.sentences)):
                dropped = True
                for s in passage.sentences:
                    if sentences["chosen"][s]:
                        drop(self.draft, s)
            if banned:
                sentences["cost"][first:end] = BANNED
                continue
            sentences["tied"][first : end - 1] = True
            for field, s in zip(("antecedent", "neighbour"), places, strict=False):
                sentences[field][first] = s
        return dropped

    def _last_resort(self, worth: np.ndarray) -> int:
        """One sentence for a summary that would be empty: the least flawed that fits."""
        sentences = self._sentences

        def merit(s: int) -> tuple[bool, bool, bool, bool, float]:
            passage = self.passages[s]
            whole = not passage.flaw and len(passage.sentences) == 1
            free = whole and sentences["cost"][s] < BANNED and sentences["neighbour"][s] == NONE
            free = free and sentences["leans"][s] < _LEANS_LITTLE and not self._required(passage)
            is_story = passage.flaw is not Flaw.BOILERPLATE
            return free, whole, sentences["words"][s] > 2, is_story, worth[s]

        best = max(
            np.flatnonzero(sentences["words"] <= (self._limits.words or inf)).tolist(), key=merit
        )
        if not merit(best)[0]:
            self.notices.append(
                "no sentence that fits stands alone, so this one may need its context"
            )
        return best
