"""How far a mean over clusters can be trusted, by resampling the clusters."""

from typing import NamedTuple

import numpy as np

RESAMPLES = 2000


class Estimate(NamedTuple):
    """A mean and its 95% percentile interval."""

    mean: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """Half the width of the interval."""
        return (self.high - self.low) / 2


class Difference(NamedTuple):
    """A mean difference, its 95% interval, and the two-sided p-value of there being none."""

    mean: float
    low: float
    high: float
    p: float


def estimate(values: np.ndarray) -> list[Estimate]:
    """The mean of each row of ``values`` (measures, clusters)."""
    return _intervals(values.mean(1), _resampled_means(values))


def paired_test(first: np.ndarray, second: np.ndarray) -> list[Difference]:
    """``first - second`` for each row (measures, clusters), drawing the same clusters for both."""
    differences = first - second
    observed, means = differences.mean(1), _resampled_means(differences)
    # Moved to a mean of zero, the resamples show what chance alone would give.
    as_extreme = (np.abs(means - observed) >= np.abs(observed)).sum(0)
    # A few clusters cannot show more than that all of them fell on one side.
    p = np.maximum((as_extreme + 1) / (RESAMPLES + 1), 0.5 ** (first.shape[1] - 1))
    intervals = _intervals(observed, means)
    return [Difference(*row, chance) for row, chance in zip(intervals, p.tolist(), strict=True)]


def _resampled_means(values: np.ndarray) -> np.ndarray:
    """(resamples, measures). The draws are seeded, so a row's interval is the same in any table."""
    random, n = np.random.default_rng(0), values.shape[1]
    draws = (np.bincount(random.integers(n, size=n), minlength=n) for _ in range(RESAMPLES))
    return np.array([values @ times.astype(float) for times in draws]) / n


def _intervals(observed: np.ndarray, means: np.ndarray) -> list[Estimate]:
    bounds = np.percentile(means, [2.5, 97.5], axis=0)
    return [Estimate(*row) for row in np.vstack([observed, bounds]).T.tolist()]
