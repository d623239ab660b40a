"""The step around every neural model: repair its titles, check them, retry, or fall back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

import regex

from agritext.papers.titles.checks import TitleCheck
from agritext.papers.titles.claims import Evidence
from agritext.papers.titles.distinct import distinct
from agritext.papers.titles.fallback import from_phrases, key_sentences
from agritext.papers.titles.garbled import Garbles
from agritext.papers.titles.method import Sentences, Suggestion
from agritext.papers.titles.model_words import word_count
from agritext.papers.titles.symbols import Knows, Symbols, spell_out
from agritext.text.languages import Language, language_of

_MOST_UNREADABLE_LETTERS = 0.1
_FEWEST_ABSTRACT_WORDS = 8


class Decoder(Protocol):
    """A neural model, as the checks need it."""

    batch_hypotheses: int

    def decode(self, abstracts: Sequence[Sentences], beam: int, retry: bool) -> list[list[str]]:
        """Up to `beam` raw titles for each abstract, best first. A retry tries for other ones."""

    def knows(self, character: str) -> bool: ...

    def is_rare(self, word: str) -> bool: ...


class _Draft:
    """The titles that have passed so far for one abstract."""

    def __init__(
        self, sentences: Sentences, decoder: Decoder, unread: Collection[Language]
    ) -> None:
        abstract = " ".join(sentences)
        self.sentences = sentences
        self.source = [spell_out(sentence, decoder.knows) for sentence in sentences]
        self.obstacle = _obstacle(" ".join(self.source), decoder, unread)
        self._titles: list[str] = []
        self._symbols = Symbols(abstract, decoder.knows)
        self._garbles = Garbles(abstract)
        self._evidence = Evidence(sentences)
        self._check = TitleCheck(abstract, decoder.is_rare)
        self._fault: str | None = None

    def offer(self, raw_titles: Sequence[str]) -> None:
        """Those that claim too much come last, cut down to what the abstract supports."""
        restored = (self._symbols.restore(" ".join(title.split())) for title in raw_titles)
        mended = (title and _without_full_stop(self._garbles.mend(title)) for title in restored)
        sound = [title for title in mended if self._passes(title) and title]
        doubted = [title for title in sound if not self._evidence.supports(title)]
        self._titles += [title for title in sound if title not in doubted]
        for title in doubted:
            self._fault = self._fault or "a claim that the abstract lacks"
            self._titles += islice(filter(self._passes, self._evidence.weaker_titles(title)), 1)

    def _passes(self, title: str | None) -> bool:
        fault = "a lost symbol" if title is None else self._check.fault(title)
        self._fault = self._fault or fault
        return fault is None

    def wants_more(self, count: int) -> bool:
        return len(distinct(self._titles, count)) < count

    def suggestion(self, method: str, count: int) -> Suggestion:
        if self._titles:
            return Suggestion(distinct(self._titles, count), method)
        note = self.obstacle or f"the model's titles failed the checks ({self._fault or 'no end'})"
        # Phrases are the usual way to a Chinese title, so they need no note of their own.
        phrases = from_phrases(self.sentences, count, None if self.obstacle else note)
        return phrases or key_sentences(self.sentences, count, note)


@dataclass(frozen=True)
class _Model:
    name: str
    decoder: Decoder
    beam: int
    unread: Collection[Language] = ()  # though it knows their letters
    narrowest_retry: int = 8

    @property
    def batch_size(self) -> int:
        return max(1, self.decoder.batch_hypotheses // self.beam)


class CheckedModel(_Model):
    """A method that gives a model's titles only where they pass every check."""

    def suggest(self, abstracts: Sequence[Sentences], count: int) -> list[Suggestion]:
        drafts = [_Draft(sentences, self.decoder, self.unread) for sentences in abstracts]
        readable = [draft for draft in drafts if not draft.obstacle]
        self._decode(readable, self.beam, retry=False)
        wanting = [draft for draft in readable if draft.wants_more(count)]
        self._decode(wanting, max(self.beam, 2 * count, self.narrowest_retry), retry=True)
        return [draft.suggestion(self.name, count) for draft in drafts]

    def _decode(self, drafts: list[_Draft], beam: int, retry: bool) -> None:
        decoded = self.decoder.decode([draft.source for draft in drafts], beam, retry)
        for draft, titles in zip(drafts, decoded, strict=True):
            draft.offer(titles)


class UncheckedModel(_Model):
    """A method that gives whatever a model writes, as the title paper did."""

    def suggest(self, abstracts: Sequence[Sentences], count: int) -> list[Suggestion]:
        sources = [[spell_out(s, self.decoder.knows) for s in sentences] for sentences in abstracts]
        decoded = self.decoder.decode(sources, max(self.beam, count), retry=False)
        return [
            Suggestion(tuple(dict.fromkeys(map(str.strip, titles)))[:count], self.name)
            if titles
            else Suggestion(note="the model's titles had no end")
            for titles in decoded
        ]


def is_readable(text: str, knows: Knows) -> bool:
    unknown = sum(text.count(c) for c in set(text) if c.isalpha() and not knows(c))
    return not unknown or unknown <= _MOST_UNREADABLE_LETTERS * sum(map(str.isalpha, text))


def _obstacle(text: str, decoder: Decoder, unread: Collection[Language]) -> str | None:
    """Why the model could write only noise for `text`."""
    if not is_readable(text, decoder.knows) or language_of(text) in unread:
        return "the model cannot read the abstract's language"
    if word_count(text) < _FEWEST_ABSTRACT_WORDS:
        return "the abstract is too short for the model"
    return None


def _without_full_stop(title: str) -> str:
    """Titles end without one, unless it belongs to `L.` or `spp.`."""
    return title if regex.search(r"\b(?:\p{Lu}|spp?|al)\.$", title) else title.rstrip(".,;: ")
