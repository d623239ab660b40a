"""An inverted index that finds the questions nearest to a new one, by cosine."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agritext.questions.answers.features import Features, features_of
from agritext.runtime.arrays import Flags, Floats, Integers, offsets_of
from agritext.runtime.kernels import helper, kernel
from agritext.text.function_words import FUNCTION_WORDS
from agritext.text.keys import MISSING, KeyIndex, distinct
from agritext.text.units import index_terms

# Candidates come from this many postings at most; each is then scored in full.
_MOST_POSTINGS = 30_000
_HISTOGRAM_BINS = 256
_POSTINGS_A_UNIT_OF_WORK = 40  # so that one question is answered before numba could start

EVERYTHING: Flags = np.zeros(0, np.bool_)
"""In place of a flag for each row or question: all are allowed."""


class Sparse(NamedTuple):
    """A matrix by rows: row `i` is `columns` and `values` from `offsets[i]` to `offsets[i + 1]`."""

    offsets: Integers
    columns: Integers
    values: Floats

    @classmethod
    def of(
        cls, rows: Integers, columns: Integers, values: Floats, order: Integers, size: int
    ) -> "Sparse":
        offsets = offsets_of(np.bincount(rows, minlength=size))
        return cls(offsets, columns[order].astype(np.int32), values[order].astype(np.float32))


class _Scratch(NamedTuple):
    """A search's working arrays. It leaves `partial` and `query` as it found them: all zeros."""

    partial: Floats  # for each question
    touched: NDArray[np.uint32]
    query: Floats  # for each feature


_spare_scratch: list[_Scratch] = []


@contextmanager
def _scratch(size: int) -> Iterator[_Scratch]:
    """Lent again and again, as clearing a large one takes longer than one question's search."""
    scratch = None
    with suppress(IndexError):
        scratch = _spare_scratch.pop()
    if scratch is None or len(scratch.query) < size:
        scratch = _Scratch(
            np.zeros(size, np.float32), np.empty(size, np.uint32), np.zeros(size, np.float32)
        )
    yield scratch
    _spare_scratch.append(scratch)  # not after an interrupted search, which leaves it dirty


@dataclass
class QuestionIndex:
    function_words: KeyIndex
    features: KeyIndex
    by_question: Sparse
    by_feature: Sparse  # heaviest first

    @classmethod
    def of(cls, questions: Sequence[str]) -> "QuestionIndex":
        function_words = index_terms(FUNCTION_WORDS)
        found = _without_repeats(features_of(questions, function_words))
        firsts, numbers = distinct(found.keys)
        values = _unit_vectors(found, np.bincount(numbers)[numbers], len(questions))
        by_question, by_feature = (
            np.argsort(found.texts, stable=True),
            np.lexsort((-values, numbers)),
        )
        return cls(
            function_words,
            KeyIndex.of(found.keys[firsts]),
            Sparse.of(found.texts, numbers, values, by_question, len(questions)),
            Sparse.of(numbers, found.texts, values, by_feature, len(firsts)),
        )

    def nearest(
        self, texts: Sequence[str], allowed: Flags, count: int, most_postings: int = _MOST_POSTINGS
    ) -> tuple[Integers, Floats]:
        """For each text, `count` close questions among the `allowed`, and their cosines.

        They are in no order. Places that no question fills have a cosine of zero.
        """
        found = _without_repeats(features_of(texts, self.function_words))
        numbers = self.features.find(found.keys)
        known, offsets = numbers != MISSING, self.by_feature.offsets
        frequencies = np.where(known, offsets[numbers + 1] - offsets[numbers], 0)
        values = _unit_vectors(found, frequencies, len(self.by_question.offsets) - 1)
        by_text = np.argsort(found.texts[known], stable=True)
        queries = Sparse.of(found.texts[known], numbers[known], values[known], by_text, len(texts))
        postings = int(frequencies.sum())
        read = postings if len(allowed) else min(postings, len(texts) * most_postings)
        with _scratch(max(len(self.by_question.offsets), len(offsets))) as scratch:
            # Plain arrays: numba takes longer to recognise a named tuple than to search once.
            return _search(
                read // _POSTINGS_A_UNIT_OF_WORK + len(texts) * count,
                self.by_feature.columns,
                offsets,
                self.by_feature.values,
                *self.by_question,
                *queries,
                *scratch,
                allowed,
                count,
                most_postings,
            )


def _without_repeats(found: Features) -> Features:
    firsts, _ = distinct(found.keys + found.texts.astype(np.uint64))
    return Features(found.keys[firsts], found.weights[firsts], found.texts[firsts])


def _unit_vectors(found: Features, frequencies: Integers, questions: int) -> Floats:
    """The root of IDF: at full strength, one rare word outvotes the rest of a short question."""
    values = found.weights * np.sqrt(1 + np.log((1 + questions) / (1 + frequencies)))
    return values / np.sqrt(np.bincount(found.texts, values**2))[found.texts]


@kernel
def _search(
    work: int,  # for `kernel`
    postings: Integers,
    posting_offsets: Integers,
    posting_values: Floats,
    question_offsets: Integers,
    question_features: Integers,
    question_values: Floats,
    text_offsets: Integers,
    text_features: Integers,
    text_values: Floats,
    partial: Floats,
    touched: NDArray[np.uint32],
    query: Floats,
    allowed: Flags,
    count: int,
    most_postings: int,
) -> tuple[Integers, Floats]:
    nearest = np.zeros((len(text_offsets) - 1, count), np.int32)
    cosines = np.zeros(nearest.shape, np.float32)
    is_narrowed = len(allowed) > 0
    for text in range(len(nearest)):
        entries = range(text_offsets[text], text_offsets[text + 1])
        reached = np.uint64(0)
        for entry in entries:
            feature, value = text_features[entry], text_values[entry]
            query[feature] = value
            start, end = posting_offsets[feature], posting_offsets[feature + 1]
            # A feature gets postings by its share of the cosine, and the heaviest come first.
            left = int(most_postings * value * value) + 1
            if not is_narrowed:
                end = min(end, start + left)
            for posting in range(np.uint64(start), np.uint64(end)):
                question = np.uint32(postings[posting])
                if is_narrowed:
                    if left == 0:
                        break
                    if not allowed[question]:
                        continue
                    left -= 1
                # Read once: for all that the compiler knows, `touched` overlaps it.
                earlier = partial[question]
                touched[reached] = question
                reached += np.uint64(earlier == 0)
                partial[question] = earlier + value * posting_values[posting]

        for place, question in enumerate(_take_best(touched[:reached], partial, count)):
            cosine = np.float32(0)
            for entry in range(question_offsets[question], question_offsets[question + 1]):
                cosine += query[question_features[entry]] * question_values[entry]
            nearest[text, place], cosines[text, place] = question, cosine
        for entry in entries:
            query[text_features[entry]] = 0
    return nearest, cosines


@helper
def _take_best(questions: NDArray[np.uint32], scores: Floats, count: int) -> Integers:
    """The `count` best of `questions`, to within a bin of a histogram. Clears their scores."""
    sizes, levels = np.zeros(_HISTOGRAM_BINS, np.int32), np.empty(len(questions), np.uint8)
    for place in range(len(questions)):
        levels[place] = np.uint8(scores[questions[place]] * np.float32(_HISTOGRAM_BINS - 1))
        scores[questions[place]] = 0
        sizes[levels[place]] += 1
    lowest, room = _HISTOGRAM_BINS - 1, count
    while lowest > 0 and sizes[lowest] < room:
        room -= sizes[lowest]
        lowest -= 1

    best, taken = np.empty(count, np.int32), 0
    for place in range(len(questions)):
        if levels[place] >= lowest and (levels[place] > lowest or room > 0):
            room -= int(levels[place] == lowest)
            best[taken] = questions[place]
            taken += 1
    return best[:taken]
