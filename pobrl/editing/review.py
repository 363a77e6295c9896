"""The rules for the text, applied only to what the search chooses, since reading is slow."""

import numpy as np

from pobrl.editing import speakers
from pobrl.editing.passages import Passage, Passages
from pobrl.search.draft import BANNED, REACH, Draft
from pobrl.search.moves import drop

_PATIENCE = 8  # rounds
_DOUBTED = 0.15  # flaws expected of a sentence that follows a gap
_STRANDED = 60  # matches lost, as when a name has lost the sentence that introduced it


class Review:
    """Writes into a draft what its sentences turn out to require, or that they are banned.

    ``worth`` says which sentences the search is likely to want next.
    """

    def __init__(self, draft: Draft, passages: Passages, worth: np.ndarray) -> None:
        self._draft, self.passages, self._worth = draft, passages, worth
        self._doubted = draft.sentences["cost"] + draft.sentences["leans"] > _DOUBTED
        self._requirements: dict[Passage, list[Passage | None]] = {}
        self._done: set[Passage] = set()
        self._lead_ins: dict[int, int] = {}  # how often each has come with no item
        self._rounds = 0

    def __call__(self) -> bool:
        """Review what is newly chosen. True if any of it had to be dropped."""
        picks = self._draft.picks()
        before, totals = len(picks), self._draft.totals[0]
        cost = totals["cost"]
        self._rounds += 1
        if self._rounds > _PATIENCE:  # look ahead, or many copies of a flaw would cost a round each
            picks += np.argsort(-self._worth)[: 4 ** (self._rounds - _PATIENCE)].tolist()
        for passage in map(self.passages.__getitem__, picks):
            self._review(passage)
        sentences = self._draft.sentences
        for s in sorted(self._lead_ins, reverse=True):
            if sentences["chosen"][s] and not self._is_required(s):
                drop(self._draft, s)
                self._lead_ins[s] += 1
                if self._lead_ins[s] > _PATIENCE:  # something else would bring it back for ever
                    sentences["cost"][s] = BANNED
        if (totals["cost"] - cost) * totals["strictness"] > _STRANDED:
            # Start again, since dropping one sentence at a time would only pass the cost on.
            while picks := self._draft.picks():
                drop(self._draft, picks[0])
        return len(self._draft.picks()) < before

    def stands_alone(self, passage: Passage) -> bool:
        return not (passage.flaw or passage.leads or self._required(passage))

    def _review(self, passage: Passage) -> None:
        if passage in self._done:
            return
        self._done.add(passage)
        if passage.flaw or len(passage.sentences) > 1 or self._required(passage):
            self._enforce(passage)
        if passage.leads and not passage.flaw:
            self._admit(passage.sentences[-1])
        if passage.under is not None:
            self._review(self.passages[passage.under])

    def _admit(self, lead_in: int) -> None:
        """Over one of its items a heading is no flaw, though the judge has only seen it alone."""
        own = self._draft.sentences[lead_in]
        if own["chosen"]:
            drop(self._draft, lead_in)
        own["cost"], own["sets_up"], own["leans"], own["serves"] = min(own["cost"], 0), 0, 0, True
        self._lead_ins[lead_in] = 0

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
        banned = passage.flaw or len(possible) < len(needed)
        if banned or not all(sentences["chosen"][s] for s in (*possible, *passage.sentences)):
            for s in passage.sentences:
                if sentences["chosen"][s]:
                    drop(self._draft, s)
        if banned:
            sentences["cost"][first:end] = BANNED
            return
        sentences["tied"][first : end - 1] = True
        for field, s in zip(("antecedent", "neighbour"), possible, strict=False):
            sentences[field][first if s < first else end - 1] = s
