"""The words, stems and skipped words that are part of the format of stored title models.

A model was trained on the sentences that these choose, and the wording model stores these stems.
A change here alters a stored model's titles, so it needs a new format version. Other code uses
`agritext.text.words`.
"""

# ruff: noqa: SIM905 (word lists read best as text)

import unicodedata

import regex

WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
SHARED_SCRIPTS = ("LATIN", "GREEK")  # science writes names and symbols in them in any language

SPACED_WORD = regex.compile(r"[[\p{L}\p{M}\p{N}]--\p{Han}]+", regex.V1)
_ROUGE_WORD = regex.compile(rf"\p{{Han}}|{SPACED_WORD.pattern}", regex.V1)
_HAN_PAIR = regex.compile(r"\p{Han}{2}")
_STEM_LETTERS = 6
_FUNCTION_WORDS = frozenset(
    "a about after all also among an and are as at be been before being between both but by can "
    "could did do does during each for from had has have however in into is it its may more most "
    "no not of on only or other our over so such than that the their them then there these they "
    "this those through to under up upon using via was we were what when where whereas which "
    "while who will with within without would".split()
)


def words(text: str) -> list[str]:
    """The case-folded words of scripts that space them."""
    return list(SPACED_WORD.findall(text.casefold()))


def word_count(text: str) -> int:
    """A Chinese word has about two characters."""
    return len(words(text)) + len(_HAN_PAIR.findall(text))


def script(letter: str) -> str:
    """Such as LATIN, CJK or CYRILLIC."""
    return unicodedata.name(letter, "").partition(" ")[0]


def is_content_word(word: str) -> bool:
    return word not in _FUNCTION_WORDS and not word.isdigit()


def stored_stem(word: str) -> str:
    """The first six letters. They join `inoculated` to `inoculation` and `soils` to `soil`."""
    return word.removesuffix("s")[:_STEM_LETTERS]


def rouge_stems(text: str) -> list[str]:
    """About what ROUGE counts: every word's stem, and each Chinese character."""
    return [stored_stem(word) or word for word in _ROUGE_WORD.findall(text.casefold())]


def terms(text: str) -> set[str]:
    """What `text` is about: the stems of its content words, and pairs of Chinese characters."""
    stems = {stored_stem(word) for word in words(text) if is_content_word(word)}
    return stems | set(_HAN_PAIR.findall(text, overlapped=True))
