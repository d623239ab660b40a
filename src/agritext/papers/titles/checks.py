"""What makes a written title untrustworthy."""

# ruff: noqa: SIM905 (word lists read best as text)

import unicodedata
from collections.abc import Callable
from itertools import pairwise

import regex

from agritext.papers.titles.brackets import is_closed
from agritext.papers.titles.chinese.checks import chinese_fault
from agritext.papers.titles.chinese.numerals import counts_in, numerals_in
from agritext.papers.titles.model_words import (
    SPACED_WORD,
    WORD,
    is_content_word,
    terms,
    word_count,
    words,
)
from agritext.papers.titles.names import Names
from agritext.text.chinese import simplified
from agritext.text.languages import language_of
from agritext.text.normalize import HAN
from agritext.text.species import find_species
from agritext.text.terms.spelling import is_english_word
from agritext.text.words import stem

_SPECIAL_TOKEN = regex.compile(r"</?(?:unk|pad|s|mask|extra_id_\d+)>|[⁇\ufffd]")
_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*")
NUMBER_NAMES = "two three four five six seven eight nine ten eleven twelve".split()
_NUMBER_WORDS = {name: str(value) for value, name in enumerate(NUMBER_NAMES, 2)} | {
    name: name for name in ("twenty", "thirty", "forty", "fifty", "hundred", "thousand", "million")
}
_CHINESE_REPEAT = regex.compile(r"(\p{Han}{2,3})\1|(\p{Han}{4}).*\2")
_WORD_AND_ITSELF = regex.compile(r"\b(\p{L}{3,}) and \1$", regex.I)
_GENE_LIKE = regex.compile(r"\p{L}\p{N}|\p{N}\p{L}|.\p{Lu}")
_PROMPT_WORDS = frozenset(["write", "title", "paper"])
_OWN_VOICE = regex.compile(
    r"^(?:here,? )?(?:we|(?:in )?this (?:paper|study|work)|the results) ", regex.I
)
_DIFFERENCE = regex.compile(r"\b(?:differences?|heterogeneity)\b", regex.I)
_NO_DIFFERENCE = regex.compile(
    r"\b(?:no|not \w+ any|lack of)(?: [\w-]++){0,3} (?:differences?|heterogeneity)\b", regex.I
)
_FEWEST_WORDS = 3
_LEAST_SHARE_FROM_ABSTRACT = 0.5


class TitleCheck:
    """Judges titles against one abstract. `is_rare` tells names and jargon from plain words."""

    def __init__(self, abstract: str, is_rare: Callable[[str], bool]) -> None:
        self._abstract = abstract = _standard(abstract)
        self._numbers = _numbers(abstract) | numerals_in(abstract)
        self._names = Names(abstract)
        self._is_foreign = language_of(abstract) == "other"
        self._written = set(words(abstract))
        self._words = {word.removesuffix("s") for word in self._written}
        self._stems = set(map(stem, self._written))
        self._plain_words = set(filter(str.islower, WORD.findall(abstract)))
        self._epithets = {epithet for _, epithet in find_species(abstract) if epithet.islower()}
        self._word_pairs = set(pairwise(words(abstract)))
        self._terms = terms(abstract)
        self._is_rare = is_rare
        self._denies_a_difference = bool(_NO_DIFFERENCE.search(abstract))

    def fault(self, title: str) -> str | None:
        """What is wrong with `title`; None if it passes."""
        title = _standard(title)
        if _SPECIAL_TOKEN.search(title):
            return "an unknown token"
        if word_count(title) < _FEWEST_WORDS:
            return "too few words"
        repeats = _CHINESE_REPEAT.search(title) or _WORD_AND_ITSELF.search(title)
        if repeats or first_repeat(title) is not None:
            return "a repeated phrase"
        if not is_closed(title):
            return "an open bracket"
        if not _numbers(title) | counts_in(title) <= self._numbers:
            return "a number that the abstract lacks"
        if any(self._is_invented_species(*name) for name in find_species(title)):
            return "a species that the abstract lacks"
        if any(map(self._is_invented_name, SPACED_WORD.findall(title))):
            return "a name that the abstract lacks"
        if kind := self._names.lacked(title):
            return f"{kind} that the abstract lacks"
        if self._names.runs_together(title):
            return "two organisms run together"
        if self._is_foreign and any(map(is_english_word, set(words(title)) - self._written)):
            return "English words for an abstract in another language"
        if _PROMPT_WORDS.intersection(words(title)) - self._words:
            return "a word of the prompt"
        if _OWN_VOICE.match(title):
            return "a sentence instead of a title"
        if self._denies_a_difference and _DIFFERENCE.search(title):
            return "a difference that the abstract denies"
        about = terms(title)
        if len(about & self._terms) < _LEAST_SHARE_FROM_ABSTRACT * max(len(about), 1):
            return "little in common with the abstract"
        return chinese_fault(title, self._abstract) if HAN.search(title) else None

    def _is_invented_species(self, genus: str, epithet: str) -> bool:
        """Both halves may be in the abstract and still not belong together: `Oryza aestivum`."""
        # In Title Case, only the abstract can tell an epithet from a place such as India.
        if not (epithet.islower() or epithet.lower() in self._epithets):
            return False
        genus, epithet = genus.removesuffix(".").casefold(), epithet.casefold()
        if len(genus) > 1 and genus in self._plain_words:
            return False
        if not is_content_word(epithet):
            return False
        if len(genus) == 1:
            return not any(a.startswith(genus) and b == epithet for a, b in self._word_pairs)
        is_abbreviated = genus in self._written and (genus[0], epithet) in self._word_pairs
        return not (
            (genus, epithet) in self._word_pairs or is_abbreviated or not is_content_word(genus)
        )

    def _is_invented_name(self, word: str) -> bool:
        folded = word.casefold()
        if folded.removesuffix("s") in self._words or not is_content_word(folded):
            return False
        is_known = is_english_word(word) or stem(word) in self._stems
        is_made_up = word.isascii() and word.islower() and not is_known
        return is_made_up or bool(_GENE_LIKE.search(word)) or self._is_rare(word)


def first_repeat(text: str) -> int | None:
    """Where `text` begins to repeat a word at once, or a phrase that it already had."""
    starts: list[int] = [found.start() for found in WORD.finditer(text)]
    folded = [word.casefold() for word in WORD.findall(text)]
    seen = set()
    for index, word in enumerate(folded):
        # Figures, initials and genera repeat: "2,2-dimethyl", "N:N", "sorghum (Sorghum bicolor)".
        is_genus = text[starts[index] - 1] == "(" and text[starts[index]].isupper()
        may_repeat = len(word) == 1 or word.isdigit() or is_genus
        if index and word == folded[index - 1] and not may_repeat:
            return starts[index]
        for size in (3, 2):
            phrase = tuple(folded[index : index + size])
            if len(phrase) == size and (size == 3 or any(map(is_content_word, phrase))):
                if phrase in seen:
                    return starts[index]
                seen.add(phrase)
    return None


def _standard(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    return simplified([text])[0] if HAN.search(text) else text


def _numbers(text: str) -> set[str]:
    spelt = {_NUMBER_WORDS[word] for word in words(text) if word in _NUMBER_WORDS}
    return spelt | set(_NUMBER.findall(text))
