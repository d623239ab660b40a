"""Pretrained sentence encoders, run in int8 without PyTorch."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from agritext.runtime.arrays import Floats
from agritext.runtime.pretrained import converted
from agritext.runtime.workers import run_side_by_side

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_TOKENS_AT_ONCE = 1024


def _ignore(done: float) -> None:
    pass


class SentenceEncoder:
    def __init__(self, name: str, most_tokens: int, threads: int) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        folder = converted(name)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(most_tokens)
        self._model = ctranslate2.Encoder(str(folder), inter_threads=threads, intra_threads=1)
        self._threads = threads

    def encode(self, texts: Sequence[str], advance: Callable[[float], None] = _ignore) -> Floats:
        """[texts, hidden size]. `advance` is told how many more texts are done."""
        whole = (text.encode(errors="ignore").decode() for text in texts)  # no lone surrogates
        token_ids = [self._tokenizer.encode(text).ids for text in whole]
        means = mean_states(self._model, token_ids, self._threads, advance)
        return np.array([means[number] for number in range(len(texts))])


def mean_states(
    model: Any,
    token_ids: Sequence[Sequence[int]],
    threads: int,
    advance: Callable[[float], None] = _ignore,
) -> dict[int, Floats]:
    """By the number of each text that has tokens, the mean of an encoder's last layer."""
    import ctranslate2

    # With no padding, a text has the same vector in any batch.
    by_length = defaultdict(list)
    for number, ids in enumerate(token_ids):
        by_length[len(ids)].append(number)
    batches = [
        numbers[start : start + _TOKENS_AT_ONCE // length]
        for length, numbers in by_length.items()
        if length
        for start in range(0, len(numbers), _TOKENS_AT_ONCE // length)
    ]
    means: dict[int, Floats] = {}

    def encode(batch: list[int]) -> None:
        states = model.forward_batch([token_ids[n] for n in batch]).last_hidden_state
        pooled = np.array(states.to_device(ctranslate2.Device.cpu)).mean(axis=1)
        means.update(zip(batch, pooled, strict=True))
        advance(len(batch))

    run_side_by_side(encode, batches, threads)
    return means
