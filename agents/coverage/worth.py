"""The coverage model's view of a whole summary, for a search that does not go step by step."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from agents.coverage.labels import BANDS
from agents.coverage.pointer import NO_LIMIT, aim
from agents.coverage.reader import CoverageReader
from summ_env.encoding import Sentences


class Worth(NamedTuple):
    """A summary's expected ROUGE is 2 × its matches / (its tokens + ``reference``)."""

    items: np.ndarray  # int32: each sentence's n-grams end to end, a unigram and a bigram by turns
    item_start: np.ndarray  # (sentences + 1,) int64
    matches: np.ndarray  # (items, BANDS) float32: what a use of each is expected to match
    reference: float

    def tilted(self, bigram_weight: float) -> "Worth":
        """The same, with each bigram's match counted as that many."""
        matches = self.matches.copy()
        matches[self.items[1::2]] *= bigram_weight
        return self._replace(matches=matches)


@torch.inference_mode()
def worths(reader: CoverageReader, text: Sentences, words: int | None) -> Sequence[Worth]:
    """Each cluster's, for summaries of at most ``words`` words."""
    readings = reader(text)
    brevity, reference = aim(torch.cat([each.length for each in readings]), words or NO_LIMIT)
    found = []
    for i, (chance, grams, _) in enumerate(readings):
        whole, opening = chance.view(-1, BANDS, 2).unbind(2)
        starts = text.only(i).token_start
        matches = (whole.lerp(opening, brevity[i]) if words else whole).contiguous().cpu().numpy()
        found.append(Worth(grams.T.ravel(), 2 * starts, matches, float(reference[i])))
    return found
