"""Documents that have nothing to do with the others."""

import numpy as np

from pobrl.editing.style import Style
from pobrl.editing.terms import Terms
from summ_env.encoding import Sentences, owners

_RELATED = 0.08  # the least kinship of a document on the same subject
# Short texts on one subject may share no word, and a short review may raise a point of its own.
_LEAST_REST = 80
_LEAST_WORDS = 15
_LEAST_PERSONAL_WORDS = 100
_TELLING_WORDS = 100


def find_strays(text: Sentences, terms: Terms, styles: list[Style]) -> list[list[int]]:
    """Each cluster's documents that are about something else: all, if it has no main subject."""
    firsts = text.document_start()[:-1]
    cluster = owners(text.sentence_start)[firsts]
    words = np.add.reduceat(text.words, firsts)
    personal = np.array([style.personal for style in styles])[cluster]
    apart = terms.kinship < _RELATED * np.sqrt(np.minimum(words / _TELLING_WORDS, 1))
    strays = apart & (words >= np.where(personal, _LEAST_PERSONAL_WORDS, _LEAST_WORDS))
    strays &= np.bincount(cluster, words)[cluster] - words >= _LEAST_REST
    strays &= np.bincount(cluster, np.add.reduceat(terms.weights, firsts))[cluster] > 0
    no_subject = (np.bincount(cluster, strays) > 0) & (np.bincount(cluster, ~apart) < 2)
    found: list[list[int]] = [[] for _ in styles]
    for document in np.flatnonzero(strays | no_subject[cluster]):
        found[cluster[document]].append(int(text.document[firsts[document]]))
    return found


def strangeness(text: Sentences, terms: Terms) -> np.ndarray:
    """For each sentence, from 0 to 1, how likely its document seems to be on another story."""
    starts = text.document_start()
    sure = np.minimum(np.add.reduceat(text.words, starts[:-1]) / _TELLING_WORDS, 1) ** 2
    return (sure * np.exp(-8 * terms.kinship))[owners(starts)]
