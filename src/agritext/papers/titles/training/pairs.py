"""From records to the abstracts and titles that a model learns from and is judged on."""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from agritext.errors import InputError, Option
from agritext.papers.cleaning import prose_sentences
from agritext.papers.record import Paper
from agritext.papers.titles import preparation
from agritext.papers.titles.training.settings import Settings
from agritext.text.languages import language_of
from agritext.text.normalize import HAN, canonical

logger = logging.getLogger(__name__)

_FEWEST_TITLES = 4
_SHORT_TITLES = 0.15  # the share of real titles that are shorter than the floor

T = TypeVar("T")


class Pair(NamedTuple):
    sentences: tuple[str, ...]
    title: str
    keywords: tuple[str, ...] = ()


class Split(NamedTuple):
    training: list[Pair]
    validation: list[Pair]
    test: list[Pair]

    def checksum(self) -> str:
        return hashlib.sha256(json.dumps(self).encode()).hexdigest()


def make_pairs(papers: Sequence[Paper], settings: Settings) -> list[Pair]:
    """A pair for each different abstract that has a title."""
    if settings.published_filter:
        papers = keep(
            papers,
            lambda paper: preparation.published_pair(paper) is not None,
            f"the published filter wants a title of {preparation.FEWEST_TITLE_TOKENS} tokens or "
            f"more, and two opening sentences of {preparation.MOST_SOURCE_TOKENS} or fewer",
            (Option("preset", "lstm"), " has no filter."),
        )
    pairs = [
        Pair(tuple(prose_sentences(paper.abstract or "")), paper.title or "", paper.keywords)
        for paper in papers
    ]
    pairs = keep(
        pairs,
        lambda pair: bool(pair.sentences and pair.title),
        "no title or no abstract",
        ("Name the columns with ", Option("title_column"), " and ", Option("abstract_column"), "."),
    )
    if settings.is_chinese_only:
        pairs = keep(
            pairs,
            lambda pair: (
                language_of(" ".join(pair.sentences)) == "Chinese" and bool(HAN.search(pair.title))
            ),
            "the title or the abstract is not in Chinese",
            ("Use ", Option("preset", "finetune"), " or ", Option("preset", "lstm"), "."),
        )
    distinct = {canonical(" ".join(pair.sentences)): pair for pair in pairs}
    if repeats := len(pairs) - len(distinct):
        logger.info("Left out %d records that repeat another's abstract.", repeats)
    return list(distinct.values())


def length_floor(lengths: Sequence[int]) -> int:
    """Beam search favours short titles, so none may be shorter than most real ones are."""
    return sorted(lengths)[int(_SHORT_TITLES * len(lengths))]


def keep(
    items: Sequence[T], is_wanted: Callable[[T], bool], why: str, fix: Sequence[str | Option]
) -> list[T]:
    kept = list(filter(is_wanted, items))
    if not kept:
        raise InputError(
            f"None of the {len(items):,} records can be learnt from: {why}.\n", *fix, kind="empty"
        )
    if len(kept) < len(items):
        logger.info("Left out %d of %d records: %s.", len(items) - len(kept), len(items), why)
    return kept


def split_pairs(pairs: Sequence[Pair], settings: Settings, seed: int) -> Split:
    """At random, whatever the records' order. Pairs with one title stay together."""

    def random_key(pair: Pair) -> bytes:
        return hashlib.sha256(f"{seed} {canonical(pair.title)}".encode()).digest()

    shuffled = sorted(pairs, key=lambda pair: (random_key(pair), pair))
    groups = [list(group) for _, group in groupby(shuffled, random_key)]
    if len(groups) < _FEWEST_TITLES:
        raise InputError(
            f"Expected at least {_FEWEST_TITLES} papers with different titles to learn from, "
            f"found {len(groups)}. A useful model takes thousands.",
            kind="too_few_rows",
        )
    validated = max(1, round(settings.validation_share * len(groups)))
    validated = min(validated, settings.most_held_out or validated)
    held_out = validated + round(settings.test_share * len(groups))
    parts = groups[held_out:], groups[:validated], groups[validated:held_out]
    return Split(*([pair for group in part for pair in group] for part in parts))
