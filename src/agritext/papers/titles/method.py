"""What every way of writing titles takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

Sentences = Sequence[str]
"""An abstract's prose, with at least one sentence."""


@dataclass(frozen=True)
class Suggestion:
    """The titles for one abstract, best first, and where they came from."""

    candidates: tuple[str, ...] = ()
    method: str | None = None
    note: str | None = None  # why there is no title, or why it is not the chosen model's

    @property
    def generated(self) -> str | None:
        return self.candidates[0] if self.candidates else None


class Hypothesis(NamedTuple):
    """A title as beam search finds it."""

    text: str
    likelihood: float  # its logarithm, after the length penalty


def ranked(
    titles: Sequence[Hypothesis], worths: Sequence[float], likelihood_weight: float
) -> list[str]:
    """The different titles, best first."""
    merits = {
        title.text: worth + likelihood_weight * title.likelihood
        for title, worth in zip(titles, worths, strict=True)
    }
    return sorted(merits, key=lambda text: -merits[text])


@dataclass(frozen=True)
class Attention:
    """How much each of a title's tokens (rows) drew on each token that the model read."""

    source: list[str]
    title: list[str]
    weights: list[list[float]]


class TitleMethod(Protocol):
    @property
    def batch_size(self) -> int:
        """How many abstracts one core takes at a time."""

    def suggest(self, abstracts: Sequence[Sentences], count: int) -> list[Suggestion]:
        """From one to `count` different titles for each abstract."""


@dataclass(frozen=True)
class SentencePicker:
    """A method that offers the abstract's own sentences, in the order that `rank` gives."""

    name: str
    rank: Callable[[Sentences], Sentences]
    batch_size: int = 256

    def suggest(self, abstracts: Sequence[Sentences], count: int) -> list[Suggestion]:
        ranked = (dict.fromkeys(self.rank(sentences)) for sentences in abstracts)
        return [Suggestion(tuple(sentences)[:count], self.name) for sentences in ranked]
