"""Words to numbers, and the facts about each source word that help to copy it."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from agritext.papers.titles.lstm.settings import LstmSettings
from agritext.papers.titles.method import Sentences
from agritext.papers.titles.model_words import SHARED_SCRIPTS, script, stored_stem
from agritext.papers.titles.preparation import END, split_tokens, tokenize
from agritext.papers.titles.selection import select_sentences

UNKNOWN_ID, END_ID = 0, 1  # <eos> also starts a title
MOST_USES, MOST_SENTENCES, SHAPES = 10, 12, 4

_PLAIN_WORDS = 2000
_LEAST_SCRIPT_SHARE = 0.02


class Source(NamedTuple):
    """An abstract as the network reads it, a token at each place."""

    tokens: list[str]
    words: list[int]
    slots: list[int]  # the output that writes the token: its word, or a number past them all
    traits: list[tuple[int, int, int]]  # uses in the abstract, sentence, shape
    contexts: NDArray[np.float16] | None = None  # a vector for each token, where there is a base


class Vocabulary:
    def __init__(self, spellings: list[str], scripts: list[str], settings: LstmSettings) -> None:
        """`spellings` has the commonest word first, and each as it is usually written."""
        self.spellings, self._scripts, self._settings = spellings, scripts, settings
        self._ids = {word.lower(): index for index, word in enumerate(spellings)}
        self.written = min(settings.written_words, len(spellings))

    @classmethod
    def learn(cls, counts: Counter[str], usual: dict[str, str], settings: LstmSettings) -> Self:
        """From the uses of lower-cased tokens."""
        commonest = counts.most_common(settings.vocabulary)
        words = [usual.get(word, word) for word, uses in commonest if uses >= settings.fewest_uses]
        by_script: Counter[str] = Counter()
        for word, uses in commonest:
            by_script[script(word[0])] += uses
        least = _LEAST_SCRIPT_SHARE * by_script.total()
        scripts = [name for name, uses in by_script.items() if uses >= least]
        return cls(["<unk>", END, *words], scripts, settings)

    @classmethod
    def from_json(cls, content: bytes, settings: LstmSettings) -> Self:
        return cls(**json.loads(content), settings=settings)

    def to_json(self) -> bytes:
        content = {"spellings": self.spellings, "scripts": self._scripts}
        return json.dumps(content, ensure_ascii=False).encode()

    def knows(self, character: str) -> bool:
        return not character.isalpha() or script(character) in (*SHARED_SCRIPTS, *self._scripts)

    def is_rare(self, word: str) -> bool:
        index = self._ids.get(word.lower(), _PLAIN_WORDS)
        return word.isascii() and (index >= _PLAIN_WORDS or not self.spellings[index].islower())

    def read(self, sentences: Sentences) -> Source:
        settings = self._settings
        cut = {sentence: split_tokens(sentence) for sentence in sentences}
        if settings.opening_sentences:
            chosen = list(sentences[: settings.opening_sentences])
        else:
            sizes = [len(cut[sentence]) for sentence in sentences]
            chosen = select_sentences(sentences, sizes, settings.source_tokens)
        places = {sentence: min(n, MOST_SENTENCES - 2) for n, sentence in enumerate(sentences)}
        places[sentences[-1]] = MOST_SENTENCES - 1
        uses = Counter(stored_stem(token.lower()) for tokens in cut.values() for token in tokens)

        read = [(token, places[sentence]) for sentence in chosen for token in cut[sentence]]
        read = [*read[: settings.source_tokens], (END, 0)]
        tokens = [token.lower() for token, _ in read]
        words = self.word_ids(tokens)
        slots = [
            word if UNKNOWN_ID < word < self.written else self.written + tokens.index(token)
            for token, word in zip(tokens, words, strict=True)
        ]
        traits = [
            (min(uses[stored_stem(token.lower())], MOST_USES - 1), place, _shape(token))
            for token, place in read
        ]
        return Source(tokens, words, slots, traits)

    def word_ids(self, tokens: Sequence[str]) -> list[int]:
        return [self._ids.get(token, UNKNOWN_ID) for token in tokens]

    def title_slots(self, title: str, source: Source) -> list[int]:
        """The outputs that write `title` and end it."""
        tokens = [*tokenize(title)[: self._settings.most_title_tokens - 1], END]
        copied = (
            dict(zip(source.tokens, source.slots, strict=True)) if self._settings.copies else {}
        )
        return [
            copied.get(token, word if word < self.written else UNKNOWN_ID)
            for token, word in zip(tokens, self.word_ids(tokens), strict=True)
        ]

    def token(self, slot: int, source: Source) -> str:
        if slot < self.written:
            return self.spellings[slot]
        place = slot - self.written
        word = source.words[place]
        return source.tokens[place] if word == UNKNOWN_ID else self.spellings[word]


def _shape(token: str) -> int:
    return 0 if token.islower() else 1 if token.istitle() else 2 if token != token.lower() else 3
