"""How well each of a model's titles agrees with its others (minimum Bayes risk decoding).

The likeliest title may hold a slip that the rest do not share.
"""

import math
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from agritext.papers.titles.method import Hypothesis
from agritext.papers.titles.model_words import rouge_stems

_SHARPNESS = 3


def agreement(titles: Sequence[Hypothesis]) -> list[float]:
    """For each title, its mean ROUGE-L with all of them, from 0 to 1. Likely ones count more."""
    cut = [rouge_stems(title.text) for title in titles]
    best = max((title.likelihood for title in titles), default=0)
    weights = [math.exp(_SHARPNESS * (title.likelihood - best)) for title in titles]
    return [
        math.fsum(
            weight * Indel.normalized_similarity(own, other)
            for other, weight in zip(cut, weights, strict=True)
        )
        / sum(weights)
        for own in cut
    ]
