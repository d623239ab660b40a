"""Naming themes by the phrases that their papers share and the other papers lack."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
from statistics import mode
from typing import NamedTuple

import numpy as np

from agritext.papers.digest.keywords import Keyword, distinct
from agritext.papers.digest.phrases import occurrences
from agritext.papers.digest.vectors import Meanings
from agritext.runtime.arrays import Floats, Integers
from agritext.text.normalize import HAN

_KEYWORDS = 8
_CANDIDATES = 60
_PHRASES_IN_NAME = 3
_LONGEST_NAME = 50  # letters
_WEAKEST_IN_NAME = 0.06  # of the best phrase's score
_SEVERAL_WORDS = 2.0
_SPECIES = 0.25  # "rice" reads better than "Oryza sativa"
_IN_ONE_PAPER = 0.1
_ALREADY_COVERED = 0.5
_TOO_FEW_COVERED = 0.3
_MOSTLY_INSIDE = 0.6
_SAME_ROOT = 5  # letters
_ENOUGH_FOR_A_NAME = 0.25  # the share of a theme's papers in the set's main script


class Naming(NamedTuple):
    name: str
    keywords: list[str]


def name_themes(
    keywords: Sequence[Sequence[Keyword]], first: Integers, meanings: Meanings | None
) -> list[Naming]:
    """`keywords` are each paper's, best first, and `first` is its first theme."""
    in_set = Counter(keyword.key for ranked in keywords for keyword in ranked)
    is_chinese = np.array([any(HAN.search(k.key) for k in ranked) for ranked in keywords])
    bar = _ENOUGH_FOR_A_NAME if is_chinese.mean() > 0.5 else 1 - _ENOUGH_FOR_A_NAME
    names: Counter[str] = Counter()
    namings: list[Naming] = []
    for theme in range(first.max() + 1):
        is_own = first == theme
        in_chinese = is_chinese[is_own].mean() > bar
        papers = list(compress(keywords, is_own & (is_chinese == in_chinese)))
        ranked = _telling_phrases(papers, in_set)
        if meanings and ranked:
            ranked = _reranked(ranked, meanings.aptness([k.text for k in ranked], is_own))
        name = _listed(_naming_phrases(ranked, papers)) or "Other papers"
        names[name] += 1
        name += f" ({names[name]})" * (names[name] > 1)
        namings.append(Naming(name, [keyword.text for keyword in distinct(ranked, _KEYWORDS)]))
    return namings


def _best_first(keywords: Sequence[Keyword]) -> list[Keyword]:
    return sorted(keywords, key=lambda keyword: -keyword.score)


def _telling_phrases(papers: Sequence[Sequence[Keyword]], in_set: Counter[str]) -> list[Keyword]:
    uses: dict[str, list[Keyword]] = defaultdict(list)
    weights: dict[str, float] = defaultdict(float)
    for ranked in papers:
        for keyword in ranked:
            uses[keyword.key].append(keyword)
            weights[keyword.key] += (keyword.score / ranked[0].score) ** 0.5

    def pooled(key: str) -> Keyword:
        own_share = len(uses[key]) / in_set[key]
        text = mode(keyword.text for keyword in uses[key])
        return Keyword(text, weights[key] * own_share * _worth(uses[key]), uses[key][0].phrase)

    best = _best_first(list(map(pooled, uses)))[:_CANDIDATES]

    def is_fragment(key: str) -> bool:
        wholes = (other.key for other in best if other.key != key and occurrences(key, other.key))
        return any(len(uses[whole]) > _MOSTLY_INSIDE * len(uses[key]) for whole in wholes)

    return [keyword for keyword in best if not is_fragment(keyword.key)]


def _worth(uses: Sequence[Keyword]) -> float:
    key = uses[0].key
    worth = _SEVERAL_WORDS if " " in key or len(HAN.findall(key)) > 2 else 1
    if any(use.phrase.is_species for use in uses):
        worth *= _SPECIES
    return worth if len(uses) > 1 else worth * _IN_ONE_PAPER


def _reranked(keywords: Sequence[Keyword], aptness: Floats) -> list[Keyword]:
    factors = (aptness.clip(0.01) ** 1.5).tolist()
    return _best_first(
        [k._replace(score=k.score * factor) for k, factor in zip(keywords, factors, strict=True)]
    )


def _naming_phrases(ranked: Sequence[Keyword], papers: Sequence[Sequence[Keyword]]) -> list[str]:
    """A few of the best phrases that share no word, and between them cover most papers."""
    keys = [{keyword.key for keyword in paper} for paper in papers]
    holders = {k.key: {n for n, own in enumerate(keys) if k.key in own} for k in ranked}
    covered: set[int] = set()
    phrases: list[str] = []

    def gain(keyword: Keyword) -> float:
        own = holders[keyword.key]
        return keyword.score * (_ALREADY_COVERED + len(own - covered) / len(own))

    open_choices = list(ranked)
    while open_choices and len(phrases) < _PHRASES_IN_NAME:
        best = max(open_choices, key=gain)
        if len(phrases) > 1 and best.score < _WEAKEST_IN_NAME * ranked[0].score:
            break
        phrases.append(best.text)
        covered |= holders[best.key]
        room = _LONGEST_NAME - len("".join(phrases))
        open_choices = [
            k
            for k in open_choices
            if not (_roots(k) & _roots(best) or k.phrase.is_species or len(k.text) > room)
        ]
    if len(covered) < _TOO_FEW_COVERED * len(papers) and phrases:
        # A theme of odds and ends should not pass for one subject.
        phrases[2:] = ["其他" if HAN.search(phrases[0]) else "other subjects"]
    return phrases


def _roots(keyword: Keyword) -> set[str]:
    return {part[:_SAME_ROOT] for word in keyword.phrase.words for part in word.key.split()}


def _listed(phrases: Sequence[str]) -> str:
    if len(phrases) < 2:
        name = "".join(phrases)
    elif all(map(HAN.search, phrases)):
        name = f"{'、'.join(phrases[:-1])}与{phrases[-1]}"
    else:
        name = f"{', '.join(phrases[:-1])} and {phrases[-1]}"
    # Not `miRNA`, whose case is its own.
    return name[:1].upper() + name[1:] if name.partition(" ")[0].islower() else name
