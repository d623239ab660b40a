"""Telling English from Chinese and from the rest, as far as choosing an encoder needs."""

from typing import Literal

import regex

from agritext.text.normalize import HAN

Language = Literal["English", "Chinese", "other"]

_ENGLISH_WORD = regex.compile(r"\b(?:the|of|and|to|with|is|was|were|for)\b", regex.IGNORECASE)
_SAMPLE = 600  # characters
_LONGEST_TITLE = 250  # a title may be English without any of those words


def language_of(text: str) -> Language:
    text = text[:_SAMPLE]
    if len(HAN.findall(text)) > 0.15 * len(text):
        return "Chinese"
    is_latin = len(text.encode("ascii", "ignore")) > len(text) / 2
    is_english = len(text) <= _LONGEST_TITLE or len(_ENGLISH_WORD.findall(text)) > 1
    return "English" if is_latin and is_english else "other"
