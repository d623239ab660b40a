"""How likely each word and pair of words of an abstract is to be in its title.

It is learnt in seconds from all the training papers and whole abstracts, of which a fine-tuned
model has time for only a part. So it can tell which of that model's titles is best.

Model folders store its keys and weights: a change to the phrases or features needs a new format.
"""

import warnings
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import safetensors.numpy

from agritext.papers.titles.method import Sentences
from agritext.papers.titles.model_words import rouge_stems
from agritext.papers.titles.selection import STATES_THE_AIM
from agritext.runtime.arrays import Floats, Integers

FILE = "wording.safetensors"
FEWEST_PAPERS = 200

_MOST_COUNTED, _MOST_FITTED = 30_000, 2000
_FEWEST_USES = 3
_HIDDEN_UNITS, _PASSES = 32, 6


class _Phrases(NamedTuple):
    """An abstract's distinct words and pairs."""

    keys: Integers
    places: Floats  # how often and where each stands
    parts: Integers  # the rows of a pair's two words; a word's own, twice


@dataclass(frozen=True)
class Wording:
    keys: Integers  # sorted
    counts: Integers  # of the papers with the phrase in the abstract, the title and both
    sizes: Floats  # the number of papers, and their titles' mean length
    hidden: Floats  # its last row is the bias, as is `output`'s
    output: Floats

    @classmethod
    def learn(cls, abstracts: Sequence[Sentences], titles: Sequence[str], seed: int) -> Self:
        from sklearn.neural_network import MLPClassifier

        written = [_keys(_phrases_in(title)) for title in titles[:_MOST_COUNTED]]
        read = [_keys(_located(sentences)) for sentences in abstracts[:_MOST_COUNTED]]
        keys, uses = np.unique(np.concatenate(read + written), return_counts=True)
        keys = keys[uses >= min(_FEWEST_USES, uses.max())]
        shared = list(map(np.intersect1d, read, written))
        tallies = [np.sort(np.concatenate(papers)) for papers in (read, written, shared)]
        counts = np.column_stack(
            [tally.searchsorted(keys, "right") - tally.searchsorted(keys) for tally in tallies]
        ).astype(np.int32)

        features, is_in_title = [], []
        for sentences, title in zip(abstracts[:_MOST_FITTED], written, strict=False):
            phrases = _describe(sentences)
            is_in_title.append(own := np.isin(phrases.keys, title))
            # Counted as for a new paper: without this one.
            others = _find(keys, counts, phrases.keys) - np.column_stack([own | True, own, own])
            others[others[:, :2].sum(axis=1) < _FEWEST_USES] = 0
            features.append(_features(phrases, others))
        network = MLPClassifier(
            _HIDDEN_UNITS,
            batch_size=512,
            learning_rate_init=3e-3,
            max_iter=_PASSES,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore"):  # about stopping at `_PASSES`
            network.fit(np.concatenate(features), np.concatenate(is_in_title))
        hidden, output = map(np.vstack, zip(network.coefs_, network.intercepts_, strict=True))
        length = np.mean([len(rouge_stems(title)) for title in titles[:_MOST_FITTED]])
        return cls(keys, counts, np.array([len(read), length]), hidden, output)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        return cls(**safetensors.numpy.load(stored))

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(vars(self))

    def expected_rouge(self, sentences: Sentences, titles: Sequence[str]) -> list[float]:
        """For each title, the ROUGE-1 plus ROUGE-2 that it is likely to get, from 0 to 2."""
        phrases, (papers, usual_length) = _describe(sentences), self.sizes
        features = _features(phrases, _find(self.keys, self.counts, phrases.keys))
        units = np.maximum(features @ self.hidden[:-1] + self.hidden[-1], 0)
        logits = (units @ self.output[:-1] + self.output[-1])[:, 0]
        chances = dict(zip(phrases.keys.tolist(), (1 + np.tanh(logits / 2)) / 2, strict=True))

        def expected(title: str) -> float:
            keys = _keys(_phrases_in(title))
            read, written, shared = _find(self.keys, self.counts, keys).T
            unprompted = (written - shared) / (papers - read + 1)
            matches = sum(map(chances.get, keys.tolist(), unprompted))
            return float(2 * matches / (len(rouge_stems(title)) + usual_length))

        return list(map(expected, titles))


def _phrases_in(text: str) -> list[str]:
    stems = rouge_stems(text)
    return [*stems, *map(" ".join, pairwise(stems))]


def _located(sentences: Sentences) -> dict[str, list[int]]:
    """Each phrase with the number of its sentence, for every use."""
    located = defaultdict(list)
    for number, sentence in enumerate(sentences):
        for phrase in _phrases_in(sentence):
            located[phrase].append(number)
    return located


def _keys(phrases: Iterable[str]) -> Integers:
    return np.array([zlib.crc32(phrase.encode()) for phrase in dict.fromkeys(phrases)], np.uint32)


def _find(keys: Integers, counts: Integers, wanted: Integers) -> Integers:
    rows = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return counts[rows] * (keys[rows] == wanted)[:, None]


def _describe(sentences: Sentences) -> _Phrases:
    located, last = _located(sentences), len(sentences) - 1
    aims = {number for number, text in enumerate(sentences) if STATES_THE_AIM.search(text)}
    rows = {phrase: row for row, phrase in enumerate(located)}
    places = [
        (len(uses), len(set(uses)), uses[0], last - uses[-1], len(aims.intersection(uses)), last)
        for uses in located.values()
    ]
    parts = [(rows[each.partition(" ")[0]], rows[each.rpartition(" ")[2]]) for each in located]
    return _Phrases(
        _keys(located), np.log1p(places).reshape(-1, 6), np.array(parts, np.intp).reshape(-1, 2)
    )


def _features(phrases: _Phrases, counts: Integers) -> Floats:
    read, written, shared = counts.T
    odds = np.log((shared + 0.3) / (read - shared + 3))
    own = np.column_stack([phrases.places, np.log1p(read) / 4, np.log1p(written) / 4, odds / 2])
    first, second = phrases.parts.T
    is_pair = (first != np.arange(len(first)))[:, None]
    return np.hstack([own, is_pair, is_pair * own[first], is_pair * own[second]], dtype=np.float32)
