"""How much of what an abstract is about a title holds. It ranks an untrained model's titles.

The weights are round numbers, chosen on validation abstracts. Each is what a word or a pair of
words adds to the matches that the title can expect with the real one.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

from agritext.papers.titles.claims import claim_of
from agritext.papers.titles.method import Sentences
from agritext.papers.titles.model_words import rouge_stems, terms, words
from agritext.papers.titles.selection import STATES_THE_AIM
from agritext.text.terms import tagger
from agritext.text.words import content_stems, stem

_USUAL_LENGTH = 15
_RECURS = 0.12  # times the logarithm of the sentences that have the word
_IN_OPENING = _IN_AIM = 0.05
_ABSENT = -0.1
_PAIR_RECURS = 0.07
_LINK = 0.2
_LINKS = frozenset(["of", "in", "and", "for", "on"])
_SUBJECT = 0.3  # a crop or animal that the abstract names twice, or a country that it names
# Taken from the whole score. Most wrong titles state a finding, or have a term of their own.
_CLAIM, _INVENTION = 0.2, 0.2
_TITLE_WORDS = frozenset(
    content_stems(
        "analysis analyses application approach assessment based case characterization comparative "
        "comparison detection development effect evaluation identification impact implications "
        "influence method new novel perspective plants role study survey"
    )
)
_COMPOUND = regex.compile(r"\p{L}+(?:-\p{L}+)+")


def coverage(sentences: Sentences, titles: Sequence[str]) -> list[float]:
    bags = list(map(terms, sentences))
    spread = Counter(term for bag in bags for term in bag)
    pairs = Counter(pair for text in sentences for pair in set(pairwise(rouge_stems(text))))
    aims = terms(" ".join(filter(STATES_THE_AIM.search, sentences)))
    worth = {
        term: _RECURS * math.log(uses) + _IN_OPENING * (term in bags[0]) + _IN_AIM * (term in aims)
        for term, uses in spread.items()
    }
    named = Counter(term.concept for term in tagger.terms_in(" ".join(sentences)))
    subjects = {
        concept
        for concept, uses in named.items()
        if concept.kind == "country" or (concept.kind in tagger.FARMED and uses > 1)
    }

    known = _TITLE_WORDS.union(*map(content_stems, sentences))
    stemmed = " ".join(map(stem, words(" ".join(sentences))))

    def invents(title: str) -> bool:
        """A word, or a compound such as `salt-tolerant`, that the abstract has in no form."""
        compounds = map(stem, _COMPOUND.findall(title))
        return not known.issuperset(content_stems(title)) or any(
            c not in stemmed for c in compounds
        )

    def score(title: str) -> float:
        stems = rouge_stems(title)
        matches = (
            math.fsum(worth.get(term, _ABSENT) for term in terms(title))
            + _PAIR_RECURS * sum(pairs[pair] > 1 for pair in set(pairwise(stems)))
            + _LINK * len(_LINKS.intersection(words(title)))
            + _SUBJECT * len(subjects.intersection(t.concept for t in tagger.terms_in(title)))
        )
        risk = _CLAIM * bool(claim_of(title)) + _INVENTION * invents(title)
        return 2 * matches / (len(stems) + _USUAL_LENGTH) - risk

    return list(map(score, titles))
