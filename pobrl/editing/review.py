"""The rules for the text, applied only to what the search chooses, since reading is slow."""

import numpy as np

from pobrl.editing import speakers
from pobrl.editing.costs import SURNAME
from pobrl.editing.namesakes import Namesakes
from pobrl.editing.passages import Passage, Passages
from pobrl.search.draft import BANNED, REACH, Draft
from pobrl.search.moves import drop, stranded
from summ_env.mdp import NONE

_PATIENCE = 8  # rounds
_FOLLOWERS = 2  # sentences
_DOUBTED = 0.15  # flaws expected of a sentence that follows a gap


class Review:
    """Writes into a draft what its sentences turn out to require, or that they are banned.

    ``worth`` says which sentences the search is likely to want next.
    """

    def __init__(self, draft: Draft, passages: Passages, worth: np.ndarray) -> None:
        self._draft, self.passages, self._worth = draft, passages, worth
        self._doubted = draft.sentences["cost"] + draft.sentences["leans"] > _DOUBTED
        self._requirements: dict[Passage, list[Passage | None]] = {}
        self._done: set[int] = set()
        self._lead_ins: dict[int, int] = {}  # how often each has come with no item
        self._namesakes, self._rounds = Namesakes(passages), 0

    def __call__(self) -> bool:
        """Review what is newly chosen. True if any of it had to be dropped."""
        picks = self._draft.picks()
        before = len(picks)
        self._rounds += 1
        if self._rounds > _PATIENCE:  # look ahead, or many copies of a flaw would cost a round each
            picks += np.argsort(-self._worth)[: 4 ** (self._rounds - _PATIENCE)].tolist()
        for s in picks:
            if s not in self._done:
                self._review(s)
        sentences = self._draft.sentences
        for s in sorted(self._lead_ins, reverse=True):
            if sentences["chosen"][s] and not self._is_required(s):
                drop(self._draft, s)
                self._lead_ins[s] += 1
                if self._lead_ins[s] > _PATIENCE:  # something else would bring it back for ever
                    sentences["cost"][s] = BANNED
        if len(self._draft.picks()) == before:  # or what was dropped may yet come back
            while (s := stranded(self._draft, SURNAME)) != NONE:
                self._ban(self.passages[s])
            for s in self._namesakes.mistaken(self._draft.in_print()):
                if sentences["chosen"][s]:
                    self._tell_apart(self.passages[s])
        return len(self._draft.picks()) < before

    def stands_alone(self, passage: Passage) -> bool:
        return not (passage.flaw or passage.leads or self._required(passage))

    def run_from(self, passage: Passage) -> range:
        """Its sentences and the next few that it requires, or none if it needs any others."""
        run, last = passage.sentences, passage
        while not (last.flaw or last.leads) and len(run) <= len(passage.sentences) + _FOLLOWERS:
            needed = [p for p in self._required(last) if not p or p.sentences.start not in run]
            if not needed:
                return run
            following = self.passages.after(last)
            if not following or needed != [following]:
                break
            run, last = range(run.start, following.sentences.stop), following
        return range(0)

    def _review(self, s: int) -> None:
        passage = self.passages[s]
        self._done.update(passage.sentences)
        if passage.flaw or len(passage.sentences) > 1 or self._required(passage):
            self._enforce(passage)
        if passage.leads and not passage.flaw:
            self._admit(passage.sentences[-1])
        if passage.under is not None and passage.under not in self._done:
            self._review(passage.under)

    def _admit(self, lead_in: int) -> None:
        """Over one of its items a heading is no flaw, though the judge has only seen it alone."""
        own = self._draft.sentences[lead_in]
        if own["chosen"]:
            drop(self._draft, lead_in)
        own["cost"], own["sets_up"], own["leans"], own["serves"] = min(own["cost"], 0), 0, 0, True
        self._lead_ins[lead_in] = 0

    def _tell_apart(self, mistaken: Passage) -> None:
        """Give it the passage that it followed, or ban it if that does not help."""
        needed, before = self._required(mistaken), self.passages.before(mistaken)
        if before in needed or (before and self._draft.sentences["chosen"][before.sentences[-1]]):
            self._ban(mistaken)
        else:
            needed.append(before)
            self._enforce(mistaken)

    def _is_required(self, s: int) -> bool:
        near = self._draft.sentences[s : s + REACH + 1]
        return bool(np.any(near["chosen"] & ((near["antecedent"] == s) | (near["neighbour"] == s))))

    def _required(self, passage: Passage) -> list[Passage | None]:
        if passage not in self._requirements:
            doubted = self._doubted[passage.sentences.start]
            needed = () if passage.flaw else speakers.required(passage, self.passages, doubted)
            self._requirements[passage] = list(dict.fromkeys(needed))
        return self._requirements[passage]

    def _enforce(self, passage: Passage) -> None:
        sentences, needed = self._draft.sentences, self._required(passage)
        first, end = passage.sentences.start, passage.sentences.stop
        sound = [p.sentences for p in needed if p and not p.flaw]
        nearest = [members[-1] if members[0] < first else members[0] for members in sound]
        part = sentences["part"]
        possible = [s for s in nearest if s >= first - REACH and part[s] == part[first]][:2]
        if passage.flaw or len(possible) < len(needed):
            self._ban(passage)
            return
        if not all(sentences["chosen"][s] for s in (*possible, *passage.sentences)):
            self._drop(passage)
        sentences["tied"][first : end - 1] = True
        for field, s in zip(("antecedent", "neighbour"), possible, strict=False):
            sentences[field][first if s < first else end - 1] = s

    def _ban(self, passage: Passage) -> None:
        self._drop(passage)
        self._draft.sentences["cost"][passage.sentences.start : passage.sentences.stop] = BANNED

    def _drop(self, passage: Passage) -> None:
        for s in passage.sentences:
            if self._draft.sentences["chosen"][s]:
                drop(self._draft, s)
