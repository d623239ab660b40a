"""Whether an abstract has the crops, problems, chemicals and places that a title names."""

from functools import cached_property
from itertools import pairwise

import regex

from agritext.text.normalize import HAN
from agritext.text.terms import tagger
from agritext.text.terms.glossary import Concept, built_in
from agritext.text.terms.matcher import split
from agritext.text.terms.spelling import plain
from agritext.text.words import tag_words

_SPOKEN = {"animal": "an animal", "country": "a place"}
_PLACE_ENDING = regex.compile(r"(?<=..)(?:省|市|县|地区|自治区)$")
_OWN_COUNTRY = regex.compile("我国|国内|全国")


class Names:
    def __init__(self, abstract: str) -> None:
        self._abstract = _OWN_COUNTRY.sub("中国", plain(abstract))
        self._written = abstract

    def lacked(self, title: str) -> str | None:
        """The kind of thing that `title` names and the abstract does not, by any name."""
        for concept, start, end in tagger.terms_in(title):
            is_new = plain(title[start:end]) not in self._abstract
            if is_new and concept not in self._concepts:
                return _SPOKEN.get(concept.kind, f"a {concept.kind}")
        for word, tag in tag_words(plain(title)) if HAN.search(title) else ():
            is_place = tag == "ns" and not built_in().named(word)
            if is_place and _PLACE_ENDING.sub("", word) not in self._abstract:
                return "a place"
        return None

    def runs_together(self, title: str) -> bool:
        """Whether `title` makes one name of two organisms, as in `a wheat barley line`."""
        named = [term for term in tagger.terms_in(title) if term.concept.kind in tagger.FARMED]
        return any(
            title[first.end : second.start] == " "
            and first.concept not in (second.concept, *second.concept.ancestors)
            and second.concept not in first.concept.ancestors
            and plain(title[first.start : second.end]) not in self._abstract
            for first, second in pairwise(named)
        )

    @cached_property
    def _concepts(self) -> set[Concept]:
        """With the broader ones: a paper on rice is one on a cereal."""
        glossary, parts = built_in(), split(self._written)
        named: list[Concept] = []
        for name in glossary.matcher.find(parts):
            named += [name[2].concept, *tagger.concepts_within(parts, name, glossary)]
        return {each for concept in named for each in (concept, *concept.ancestors)}


def organisms_in(text: str) -> set[Concept]:
    return {term.concept for term in tagger.terms_in(text) if term.concept.kind in tagger.FARMED}
