"""Naming themes by the phrases that their papers share and the other papers lack."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from agritext.papers.digest.keywords import Keyword, distinct
from agritext.text.normalize import HAN

_KEYWORDS = 8
_PHRASES_IN_NAME = 3
_LONGEST_NAME = 48  # letters
_WEAKEST_IN_NAME = 0.25  # of the best phrase's score
_SEVERAL_WORDS = 1.6


class Naming(NamedTuple):
    name: str
    keywords: list[str]


def name_themes(keywords: Sequence[Sequence[Keyword]], first: Sequence[int]) -> list[Naming]:
    """`keywords` are each paper's, best first, and `first` is its first theme."""
    in_set: Counter[str] = Counter()
    in_theme: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    papers: dict[int, Counter[str]] = defaultdict(Counter)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for ranked, theme in zip(keywords, first, strict=True):
        for keyword in ranked:
            in_set[keyword.key] += 1
            papers[theme][keyword.key] += 1
            in_theme[theme][keyword.key] += (keyword.score / ranked[0].score) ** 0.5
            spellings[keyword.key][keyword.text] += 1

    namings: list[Naming] = []
    for theme in range(max(first) + 1):
        scored = [
            Keyword(
                key,
                spellings[key].most_common(1)[0][0],
                weight * papers[theme][key] / in_set[key] * _worth(key),
            )
            for key, weight in in_theme[theme].items()
        ]
        ranked = sorted(scored, key=lambda keyword: -keyword.score)
        name = _name(ranked) or "Other papers"
        if any(name == earlier.name for earlier in namings):
            name = f"{name} ({theme + 1})"
        namings.append(Naming(name, [keyword.text for keyword in distinct(ranked, _KEYWORDS)]))
    return namings


def _worth(key: str) -> float:
    return _SEVERAL_WORDS if " " in key or (HAN.search(key) and len(key) > 2) else 1


def _name(ranked: Sequence[Keyword]) -> str:
    phrases: list[str] = []
    said: set[str] = set()
    for keyword in ranked:
        if len(phrases) == _PHRASES_IN_NAME or keyword.score < _WEAKEST_IN_NAME * ranked[0].score:
            break
        parts = {word[:5] for word in keyword.key.split()}
        if not phrases or (
            not parts & said and len("".join(phrases) + keyword.text) <= _LONGEST_NAME
        ):
            phrases.append(keyword.text)
            said |= parts
    return _listed(phrases)


def _listed(phrases: Sequence[str]) -> str:
    if len(phrases) < 2:
        name = "".join(phrases)
    elif all(map(HAN.search, phrases)):
        name = f"{'、'.join(phrases[:-1])}与{phrases[-1]}"
    else:
        name = f"{', '.join(phrases[:-1])} and {phrases[-1]}"
    # Not `miRNA`, whose case is its own.
    return name[:1].upper() + name[1:] if name.partition(" ")[0].islower() else name
