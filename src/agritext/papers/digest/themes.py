"""Grouping papers into themes, and choosing how many."""

from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import normalize

from agritext.errors import InputError
from agritext.runtime.arrays import Floats, Integers

MOST_THEMES = 100

_SAMPLE = 2000  # papers on which counts are tried
_COUNTS_TRIED = 8
_STARTS = 10
_THEMES_OF_A_PAPER = 3
_NEARLY_AS_CLOSE = 0.6


class Grouping(NamedTuple):
    """Theme 0 is the first theme of the most papers."""

    closeness: Floats  # [papers, themes]: the cosine to each theme's centre
    first: Integers  # [papers]

    def themes_by_paper(self) -> list[list[int]]:
        """Strongest first. A further theme is nearly as close as the first, and as its own are."""
        own = self.closeness[np.arange(len(self.first)), self.first]
        usual = np.bincount(self.first, own) / np.bincount(self.first)
        fits = self.closeness > _NEARLY_AS_CLOSE * np.maximum(own[:, None], usual)
        closest = np.argsort(-self.closeness, axis=1)[:, :_THEMES_OF_A_PAPER]
        return [
            [first, *(t for t in themes if t != first and fit[t])][:_THEMES_OF_A_PAPER]
            for first, themes, fit in zip(self.first.tolist(), closest.tolist(), fits, strict=True)
        ]


def group(vectors: Floats, count: int | None = None) -> Grouping:
    """`count` themes, or else as many as part the papers most cleanly."""
    different = len(np.unique(vectors.round(3), axis=0))
    if count is not None and count > different:
        raise InputError(
            f"Expected at most {different} themes, one for each different paper; found {count}."
        )
    labels = _k_means(vectors, count or _best_count(vectors, different), _STARTS)
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    centres = normalize([vectors[labels == label].mean(axis=0) for label in by_size])
    return Grouping(vectors @ centres.T, np.argsort(by_size)[labels])


def sample_of(papers: int, most: int) -> Integers:
    return np.sort(np.random.default_rng(0).permutation(papers)[:most])


def _best_count(vectors: Floats, different: int) -> int:
    """Among the counts that a reader can use: 3 to 7 for 36 papers, 8 to 20 for 1,000."""
    if different < 4:
        return min(different, 2)
    scale = different ** (1 / 3)
    fewest, most = max(2, round(0.8 * scale)), min(round(2 * scale), different // 2)
    counts = np.unique(np.geomspace(fewest, most, _COUNTS_TRIED).round()).astype(int).tolist()
    sample = vectors[sample_of(len(vectors), _SAMPLE)]

    def merit(count: int) -> tuple[bool, float]:
        labels = _k_means(sample, count, _STARTS // 3)
        is_even = np.bincount(labels).max() <= len(labels) / 2
        return is_even, silhouette_score(sample, labels)

    return max(counts, key=merit)


def _k_means(vectors: Floats, count: int, starts: int) -> Integers:
    return KMeans(count, n_init=starts, random_state=0).fit_predict(vectors)
