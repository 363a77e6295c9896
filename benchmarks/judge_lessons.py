"""What the editor's judge learns from: two files of model-made labels, which hold no text.

Each line starts with a corpus, a split and a cluster's id.

In results/sentence_roles.tsv it goes on with a document's number, and then for each sentence its
start, the code of its role, and the places among its tokens of any words that need an introduction.

In results/summary_flaws.tsv it goes on with a summary: each sentence's document, start and flaws.
Those have the codes of ``reading_check``. An L may be followed by the place of the word at fault,
and an R by the number of the sentence that is repeated.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pobrl.editing.costs import apartness
from pobrl.editing.cues import Cues, cues_of
from pobrl.editing.judge import Role, When, WordWhen
from pobrl.editing.quotations import without_run_ons
from pobrl.editing.terms import Terms
from summ_env import Cluster, encode, read_corpus
from summ_env.encoding import members, owners

RESULTS = Path(__file__).parent / "results"
ROLES = "oapnvxr"  # in the order of Role, and then any role but OPENS
KINDS = "BQLROUM"  # in the order of Kind
UNLABELLED = -1


class Roles(NamedTuple):
    """Of a document's sentences."""

    roles: np.ndarray  # (sentences,)
    unexplained: np.ndarray  # (tokens,) 0, 1 or UNLABELLED


class Flaws(NamedTuple):
    """Of a summary. The arrays also cover its sentences' neighbours, with no circumstances."""

    when: np.ndarray  # (sentences, len(When))
    found: np.ndarray  # (sentences, len(Kind)); an L that has its word is not here
    word_when: np.ndarray  # (tokens, len(WordWhen))
    word_found: np.ndarray  # (tokens,)
    weight: np.ndarray  # (tokens,) of the term that each is the first token of, or 0
    pairs: np.ndarray  # (pairs, 4): the later, the earlier, whether at home, whether a repeat
    shared: np.ndarray  # (terms, 2): a pair, and the later sentence's token for a word in both


class Lesson(NamedTuple):
    source: tuple[str, str]  # the corpus and split
    cues: Cues
    labels: Roles | Flaws


@cache
def by_id(name: str, split: str) -> dict[str, Cluster]:
    return {cluster.id: cluster for cluster in read_corpus(name, split)}


class Source:
    """A cluster, as the editor sees it."""

    def __init__(self, name: str, split: str, id: str) -> None:
        corpus = encode([by_id(name, split)[id]])
        self.name, self.text, self.starts = (
            (name, split),
            without_run_ons(corpus),
            corpus.spans[:, 0],
        )
        self.terms = Terms(self.text)
        self.cues = cues_of(self.text, self.terms)

    def sentence(self, document: str, start: str) -> int:
        above = (self.text.document == int(document)) & (self.starts <= int(start))
        return int(np.flatnonzero(above)[-1])

    def around(self, sentences: np.ndarray) -> tuple[Cues, np.ndarray, np.ndarray]:
        """The cues of these sentences and their neighbours, and which sentences and tokens."""
        kept = np.unique(np.add.outer(sentences, [-1, 0, 1]).clip(0, len(self.starts) - 1))
        tokens = members(self.text.token_start, kept)[0]
        rows = tokens, kept, tokens, tokens, kept
        return Cues(*(array[row] for array, row in zip(self.cues, rows, strict=True))), kept, tokens

    def roles(self, document: str, line: str) -> Lesson:
        text = self.text
        roles, unexplained = np.full(len(self.starts), UNLABELLED), np.zeros_like(text.tokens)
        for start, code, places in re.findall(r"(\d+)([a-z])([\d,]*)", line):
            roles[s := self.sentence(document, start)] = ROLES.index(code)
            unexplained[[text.token_start[s] + int(t) for t in places.split(",") if t]] = 1
        unmarked = (roles == UNLABELLED) | (roles >= Role.VOICE)
        unexplained[unmarked[owners(text.token_start)]] = UNLABELLED
        cues, kept, tokens = self.around(np.flatnonzero(roles != UNLABELLED))
        return Lesson(self.name, cues, Roles(roles[kept], unexplained[tokens]))

    def flaws(self, line: str) -> Lesson:
        text, terms = self.text, self.terms
        items = [item.split(":") for item in line.split()]
        picks = [self.sentence(document, start) for document, start, *_ in items]
        cues, kept, tokens = self.around(np.array(picks))
        found, word_found = np.zeros((len(self.starts), len(KINDS)), bool), text.tokens < 0
        repeated = set()
        for s, (_, _, *marks) in zip(picks, items, strict=True):
            for code, *number in marks:
                if code == "L" and number:
                    word_found[text.token_start[s] + int("".join(number))] = True
                    continue
                found[s, KINDS.index(code)] = True
                if number:
                    repeated.add((s, picks[int("".join(number))]))
        when, word_when, sharing = self._circumstances(picks)
        pairs = np.zeros((len(sharing), 4), np.int64)
        shared = np.zeros((0, 2), np.int64)
        for i, (pair, own) in enumerate(sharing.items()):
            at_home = np.equal(*text.document[list(pair)])
            pairs[i] = *kept.searchsorted(pair), at_home, pair in repeated
            shared = np.append(shared, [(i, t) for t in tokens.searchsorted(own)], 0)
        weight = np.bincount(terms.token, terms.weight, len(text.tokens)).astype(np.float32)
        of_tokens = (array[tokens] for array in (word_when, word_found, weight))
        return Lesson(self.name, cues, Flaws(when[kept], found[kept], *of_tokens, pairs, shared))

    def _circumstances(self, picks: list[int]) -> tuple[np.ndarray, np.ndarray, dict]:
        """Those of each sentence and token, and the tokens by which a pick is like an earlier."""
        text, terms, document = self.text, self.terms, self.text.document
        when = np.zeros((len(document), len(When)), np.float32)
        word_when = np.zeros((len(text.tokens), len(WordWhen)), bool)
        opening, holders, sharing = picks[0], {}, {}
        in_opening = np.isin(terms.word, terms.word[terms.sentence == opening])
        apart = apartness(terms.by_sentence(terms.weight * in_opening))
        for turn, s in enumerate(picks):
            follows = [t == s - 1 and document[t] == document[s] for t in picks[:turn][-1:]]
            gap, away = not any(follows), document[s] != document[opening]
            when[s, : When.APART] = [
                True,
                gap,
                s + 1 not in picks or document[s + 1] != document[s],
                document[s] not in document[picks[:turn]],
                not turn,
                away,
                not away and s < opening,
            ]
            when[s, When.APART :] = bool(turn) * apart[s] * [1, gap]
            word_when[slice(*text.token_start[s : s + 2]), : WordWhen.UNMET] = True, gap
            for term in range(*terms.start[s : s + 2]):
                token, earlier = terms.token[term], holders.setdefault(terms.word[term], [])
                word_when[token, WordWhen.UNMET :] = (
                    not earlier,
                    document[s] not in document[earlier],
                )
                for other in earlier:
                    sharing.setdefault((s, other), []).append(token)
                earlier.append(s)
        return when, word_when, sharing


def lessons(kind: str) -> Iterator[Lesson]:
    """Those of ``sentence_roles``, or of ``summary_flaws``."""
    lines = [line.split("\t") for line in (RESULTS / f"{kind}.tsv").read_text().splitlines()]
    for cluster, group in groupby(lines, lambda line: line[:3]):
        source = Source(*cluster)
        read = source.roles if kind == "sentence_roles" else source.flaws
        yield from (read(*line[3:]) for line in group)
