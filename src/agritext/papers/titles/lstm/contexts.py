"""What a pretrained BERT, which is never trained further, makes of each word of an abstract."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from agritext.papers.titles.lstm.vocabulary import Source
from agritext.runtime.machine import Device
from agritext.runtime.workers import run_side_by_side
from agritext.text.sentence_encoder import SentenceEncoder

FOLDER = "encoder/"  # of its files, in a model folder
MOST_TOKENS = 512


class Contexts:
    def __init__(
        self, files: Mapping[str, bytes], threads: int, device: Device, remembered: int = 0
    ) -> None:
        """The vectors of the last `remembered` abstracts are kept, at about 200 KB each."""
        own = {n.removeprefix(FOLDER): files[n] for n in files if n.startswith(FOLDER)}
        self._encoder = SentenceEncoder(own, MOST_TOKENS, threads, device)
        self._vectors = lru_cache(remembered)(self._encode)

    def added_to(self, sources: Sequence[Source]) -> list[Source]:
        def add(source: Source) -> Source:
            return source._replace(contexts=self._vectors(tuple(source.tokens)))

        return run_side_by_side(add, sources, self._encoder.threads)

    def _encode(self, tokens: tuple[str, ...]) -> NDArray[np.float16]:
        return self._encoder.encode_words(tokens).astype(np.float16)
