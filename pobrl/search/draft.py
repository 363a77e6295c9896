"""A set of sentences and its value, kept up to date as sentences come and go.

Values are in expected matches with the reference, of which a good sentence has about fifteen.
Costs are in expected flaws.
"""

from functools import partial
from math import exp, log1p, sqrt
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from agents.coverage.labels import BAND_OF_USE
from agents.coverage.worth import Worth
from pobrl.picking import Limits
from summ_env.encoding import EncodedCorpus
from summ_env.mdp import LARGEST, NONE

BANNED = 1e6
"""A cost that nothing outweighs."""
OPENING = 1e4
"""A reward that only a ban outweighs."""
REACH = 32
"""The most sentences between one and another that it requires or leans on."""

PADDING = 3.0
"""On a sentence's weight, so that a name in common does not make a short one a copy."""
SAME = 0.46
"""The ``likeness`` from which two sentences of different documents are never both chosen."""
# The log odds that a sentence repeats another rise with the root of the share of its news in both.
REPEAT_SLOPE, REPEAT_AT_HOME = 11.0, -0.75
# Between documents, a likely repeat is never chosen either: one in three, or if strict one in six.
_LIKELY_REPEAT, _LIKELY_IF_STRICT, _STRICT = -0.7, -1.65, 5.0


def _record(**fields: object) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


SENTENCE = _record(
    cost=np.float64,  # of having it at all
    leans=np.float64,  # of having it without `before`
    sets_up=np.float64,  # of having it without the next
    entry=np.float64,  # of having it as the first from its part
    repeats=np.float32,  # its share in the log odds that it repeats another
    repeated=np.float32,  # and in those that another repeats it
    weight=np.float32,  # this and the next are sums over its terms
    news=np.float32,
    shared=np.float64,  # this and the next are scratch
    retold=np.float64,
    merit=np.float64,  # its gain for its length, when last tried
    term_start=np.int64,
    term_end=np.int64,
    words=np.int32,
    tokens=np.int32,
    before=np.int32,
    neighbour=np.int32,  # this and the next are sentences that it requires, or NONE
    antecedent=np.int32,
    rank=np.int32,  # in print
    part=np.int32,  # the first sentence of its document, or of its stretch of it
    members=np.int32,  # of the part that it is the first of: the first chosen one
    next=np.int32,  # the next chosen one of its part
    twin=np.int32,
    copies=np.int32,  # chosen, of the twins that it is the first of
    other=np.int32,  # scratch
    document=np.int32,
    tied=np.bool_,  # to the next: both are chosen or neither
    serves=np.bool_,  # it comes only with a sentence that requires it
    chosen=np.bool_,
)
TERM = _record(  # one content word of one sentence
    weight=np.float32,
    news=np.float32,  # its weight in telling whether its sentence is a repeat
    unexplained=np.float32,  # the cost if no earlier sentence of the summary has the word
    foreign=np.float32,  # and if none from its own document has
    word=np.int32,
    sentence=np.int32,
    introducer=np.int32,  # the first sentence of its document to have the word
    next=np.int32,  # among those of the chosen sentences, for the same word
)
TOTALS = _record(
    matches=np.float64,
    cost=np.float64,
    reference=np.float64,  # tokens; 0 if length is not to count against a summary
    per_word=np.float64,  # this and the next are rewards, to fill a limit
    per_sentence=np.float64,
    strictness=np.float64,  # the matches that a cost of 1 is worth
    tokens=np.int64,
    words=np.int64,
    sentences=np.int64,
    word_limit=np.int64,
    sentence_limit=np.int64,
    logged=np.int64,
)


class Draft(NamedTuple):
    """One cluster's. Its sentences count from 0, and its terms run on from other clusters'."""

    sentences: np.ndarray  # of SENTENCE
    totals: np.ndarray  # one of TOTALS
    worth: Worth
    uses: np.ndarray  # of each of the worth's items
    terms: np.ndarray  # of TERM
    holders: np.ndarray  # for each word, the first of its chain of chosen terms
    log: np.ndarray  # the sentences flipped since the last move was kept

    def picks(self) -> list[int]:
        return self.sentences["chosen"].nonzero()[0].tolist()

    def in_print(self) -> list[int]:
        return sorted(self.picks(), key=self.sentences["rank"].item)


class Drafts:
    """Empty summaries of a corpus's clusters, in which nothing has a cost yet."""

    def __init__(self, corpus: EncodedCorpus, limits: Limits, terms: int = 0) -> None:
        self._starts, self._limits = corpus.source.sentence_start.tolist(), limits
        self.sentences = sentences = np.zeros(len(corpus.twin), SENTENCE)
        sentences["words"], sentences["twin"] = corpus.source.words, corpus.twin
        sentences["tokens"] = np.diff(corpus.source.token_start)
        for link in "before", "neighbour", "antecedent", "members":
            sentences[link] = NONE
        self.totals = totals = np.zeros(len(corpus), TOTALS)
        totals["word_limit"], totals["sentence_limit"] = (limit or LARGEST for limit in limits)
        totals["strictness"] = 1
        self.terms, self._holders = np.zeros(terms, TERM), np.full(terms, NONE, np.int32)

    def start(self, index: int, worth: Worth) -> Draft:
        """One cluster's, which shares its tables with these."""
        sentences = self.sentences[self._starts[index] : self._starts[index + 1]]
        totals = self.totals[index : index + 1]
        totals["reference"] = worth.reference and max(worth.reference, self._limits.in_words() or 0)
        uses, log = np.zeros(len(worth.matches), np.int32), np.empty(4 * len(sentences), np.int32)
        return Draft(sentences, totals, worth, uses, self.terms, self._holders, log)


# These make no arrays, and counting references would take most of their time. They are given
# constants as np.int64, or Numba would compile them again for each.
kernel = partial(njit, cache=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)
inner: Any = kernel(no_cpython_wrapper=True)  # only for other kernels to call; it compiles sooner


@inner
def rouge(totals: np.record, matches: float, tokens: int) -> float:
    """F1, scaled so that it is ``matches`` for a summary as long as the reference."""
    reference = totals.reference
    return matches * 2 * reference / (tokens + reference) if reference else matches


@inner
def value(draft: Draft) -> float:
    totals = draft.totals[0]
    reward = totals.per_word * totals.words + totals.per_sentence * totals.sentences
    return rouge(totals, totals.matches, totals.tokens) + reward - totals.strictness * totals.cost


@inner
def fits(draft: Draft) -> bool:
    totals = draft.totals[0]
    return totals.words <= totals.word_limit and totals.sentences <= totals.sentence_limit


@inner
def flip(draft: Draft, s: int) -> None:
    """Put sentence ``s`` in the summary, or take it out."""
    sentences, totals, own = draft.sentences, draft.totals[0], draft.sentences[s]
    sign = -1 if own.chosen else 1
    leaving = 1 if own.chosen else 0
    own.chosen = not own.chosen
    matches = count_items(draft.worth, draft.uses, s, sign)
    cost = own.cost + _flip_terms(draft, s) + _flip_member(sentences, s)
    cost += BANNED * (sentences[own.twin].copies > leaving)
    sentences[own.twin].copies += sign
    if own.before == NONE or not sentences[own.before].chosen:
        cost += own.leans
    for later in range(s + 1, len(sentences)):
        if sentences[later].before != s:
            break
        cost -= sentences[later].leans * sentences[later].chosen
    if s + 1 == len(sentences) or not sentences[s + 1].chosen:
        cost += own.sets_up
    if s > 0 and sentences[s - 1].chosen:
        cost -= sentences[s - 1].sets_up
    totals.matches += sign * matches
    totals.cost += sign * cost
    totals.tokens += sign * own.tokens
    totals.words += sign * own.words
    totals.sentences += sign


@inner
def count_items(worth: Worth, uses: np.ndarray, s: int, sign: int) -> float:
    """Count the n-grams of ``s`` in or out of ``uses``, and return what they match."""
    matches = 0.0
    for i in range(worth.item_start[s], worth.item_start[s + 1]):
        item = worth.items[i]
        earlier = uses[item] + min(sign, 0)
        matches += worth.matches[item, BAND_OF_USE[min(earlier, len(BAND_OF_USE) - 1)]]
        uses[item] += sign
    return matches


@njit(cache=True)
def matches(worth: Worth, sentences: np.ndarray, keep: bool) -> np.ndarray:
    """What each of ``sentences`` would match: by itself, or with ``keep`` after those before."""
    found, uses = np.zeros(len(sentences)), np.zeros(len(worth.matches), np.int32)
    for i, s in enumerate(sentences):
        found[i] = count_items(worth, uses, s, np.int64(1))
        if not keep:
            count_items(worth, uses, s, np.int64(-1))
    return found


@inner
def _flip_member(sentences: np.ndarray, s: int) -> float:
    """What ``s`` costs if it is the first from its part, less what the next would have."""
    own, head = sentences[s], sentences[sentences[s].part]
    previous, following = NONE, head.members
    while following != NONE and following < s:
        previous, following = following, sentences[following].next
    if own.chosen:
        own.next = following
    link = s if own.chosen else own.next
    if previous != NONE:
        sentences[previous].next = link
        return 0.0
    head.members = link
    return own.entry - (0.0 if own.next == NONE else sentences[own.next].entry)


@inner
def _flip_terms(draft: Draft, s: int) -> float:
    """What ``s`` costs by its words: for those it leaves unexplained, and for what it repeats."""
    sentences, terms, own = draft.sentences, draft.terms, draft.sentences[s]
    cost, alike = 0.0, NONE
    likely = _LIKELY_IF_STRICT if draft.totals[0].strictness > _STRICT else _LIKELY_REPEAT
    for i in range(own.term_start, own.term_end):
        term = terms[i]
        first = first_at_home = previous = NONE
        rank = rank_at_home = LARGEST
        j = draft.holders[term.word]
        while j != NONE:
            if j != i:
                other = sentences[terms[j].sentence]
                if other.shared == 0:
                    other.other, alike = alike, terms[j].sentence
                other.shared += term.weight
                other.retold += term.news if own.rank > other.rank else terms[j].news
                if other.rank < rank:
                    first, rank = j, other.rank
                if other.document == own.document and other.rank < rank_at_home:
                    first_at_home, rank_at_home = j, other.rank
            elif previous == NONE:
                draft.holders[term.word] = term.next
            else:
                terms[previous].next = term.next
            previous, j = j, terms[j].next
        if own.chosen:
            term.next, draft.holders[term.word] = draft.holders[term.word], i
        if first == NONE:
            cost += term.unexplained
        elif own.rank < rank:
            cost += term.unexplained - terms[first].unexplained
        if first_at_home == NONE:
            cost += term.foreign
        elif own.rank < rank_at_home:
            cost += term.foreign - terms[first_at_home].foreign
    while alike != NONE:
        other = sentences[alike]
        at_home = own.document == other.document
        later, earlier = (own, other) if own.rank > other.rank else (other, own)
        odds = later.repeats + earlier.repeated + REPEAT_AT_HOME * at_home
        odds += REPEAT_SLOPE * sqrt(other.retold / (later.news + PADDING))
        if not at_home and (odds > likely or likeness(own, other, other.shared) >= SAME):
            cost += BANNED
        elif odds > -5:
            cost += log1p(exp(odds))
        other.shared, other.retold, alike = 0, 0, other.other
    return cost


@inner
def likeness(one: np.record, other: np.record, shared: float) -> float:
    """The weight of the terms that two sentences share, over that of the lighter one."""
    return shared / (min(one.weight, other.weight) + PADDING)
