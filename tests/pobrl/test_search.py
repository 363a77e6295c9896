import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import summ_env
from agents.coverage.labels import BANDS
from agents.coverage.worth import Worth
from pobrl.editing.costs import open_with, set_costs
from pobrl.editing.judge import judge
from pobrl.editing.terms import Terms
from pobrl.methods import load_method
from pobrl.picking import Limits, blend_picks
from pobrl.search.appraisal import appraise
from pobrl.search.draft import Drafts, matches
from pobrl.search.moves import put, search

FREE = Limits(None, None)


@pytest.fixture(scope="module")
def corpus():
    return summ_env.encode(summ_env.read_corpus("sample", "train"))


@pytest.fixture(scope="module")
def method():
    return load_method()


@settings(max_examples=40)
@given(st.lists(st.integers(0, 19), max_size=30), st.integers(0, 19))
def test_a_drafts_value_depends_on_its_sentences_and_not_on_how_they_came(
    corpus, method, flips, opening
):
    cluster = corpus.take([0])
    text, (appraisal,) = cluster.source, appraise(method, cluster, FREE)

    def totals(sentences):
        terms, news = Terms(text), np.zeros(len(text.words), bool)
        drafts = Drafts(cluster, FREE, len(terms.word))
        costs = set_costs(drafts, text, terms, judge(text, terms), news, news)
        open_with(draft := drafts.start(0, appraisal.worth), costs, opening, True)
        for sentence in sentences:
            put(draft, sentence)
        return [draft.totals[name][0] for name in ("matches", "cost", "words")]

    left = sorted(s for s in set(flips) if flips.count(s) % 2)
    assert totals(flips) == pytest.approx(totals(left), abs=1e-4)


def test_exchanges_under_a_word_limit_raise_the_expected_matches(corpus, method):
    worths = [appraisal.worth for appraisal in appraise(method, corpus, Limits(60, None))]

    def expected(picks):
        both = zip(worths, picks, strict=True)
        return sum(matches(worth, np.array(list(each)), True).sum() for worth, each in both)

    assert expected(method.pick(corpus, 60)) > expected(blend_picks(method.agent, corpus, 60, None))


def test_the_search_drops_two_good_sentences_for_a_better_one_that_needs_their_room():
    text = "Rain fell. Roads closed. The old mill was lost."
    cluster, limits = summ_env.encode([summ_env.Cluster("a", (text,))]), Limits(5, None)
    gains = np.float32([[4], [4], [9]]).repeat(BANDS, 1)
    draft = Drafts(cluster, limits).start(0, Worth(np.int32([0, 1, 2]), np.arange(4), gains, 0.0))
    put(draft, 0)
    put(draft, 1)
    search(draft, limits)
    assert draft.picks() == [2]
