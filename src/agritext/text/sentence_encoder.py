"""Sentence encoders, pretrained or fine-tuned, run in int8 without PyTorch."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from agritext.errors import InputError
from agritext.runtime.arrays import Floats
from agritext.runtime.machine import Device, start_ctranslate2
from agritext.runtime.pretrained import converted
from agritext.runtime.progress import Advance, ignore
from agritext.runtime.workers import run_side_by_side

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_TOKENIZER = "tokenizer.json"
_TOKENS_AT_ONCE = 1024


def without_surrogates(text: str) -> str:
    """Tokenizers refuse half of an emoji, which a cut-off message may end in."""
    return text.encode(errors="ignore").decode()


class SentenceEncoder:
    def __init__(
        self,
        model: str | Mapping[str, bytes],
        most_tokens: int,
        threads: int,
        device: Device = "cpu",
    ) -> None:
        """`model` is a pretrained model's name, or a CTranslate2 model's files and tokenizer."""
        self.threads = threads
        if not isinstance(model, str):
            self._open("encoder", dict(model), model[_TOKENIZER], most_tokens, device)
            return
        folder = converted(model)
        try:
            self._open(str(folder), None, (folder / _TOKENIZER).read_bytes(), most_tokens, device)
        except (OSError, RuntimeError, ValueError) as error:
            raise InputError(
                f"{folder}: the encoder is damaged ({error}). Delete the folder and run again.",
                kind="bad_model",
            ) from None

    def _open(
        self,
        path: str,
        files: dict[str, bytes] | None,
        tokenizer_json: bytes,
        most_tokens: int,
        device: Device,
    ) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        def start(place: str) -> Any:
            # CTranslate2 empties the dictionary that it is given, and a GPU may fail to start.
            own_files = files and dict(files)
            model = ctranslate2.Encoder(
                path, place, files=own_files, inter_threads=self.threads, intra_threads=1
            )
            self._width = model.forward_batch([[0]]).last_hidden_state.shape[-1]
            return model

        self._tokenizer = Tokenizer.from_buffer(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(most_tokens)
        self._model = start_ctranslate2(device, start)

    def encode(self, texts: Sequence[str], advance: Advance = ignore) -> Floats:
        """[texts, hidden size]: the mean of the last layer, or zeros for a text with no tokens.

        `advance` is told how many more texts are done.
        """
        token_ids = [self._tokenizer.encode(without_surrogates(text)).ids for text in texts]
        means = np.zeros((len(texts), self._width), np.float32)

        def encode(batch: list[int]) -> None:
            means[batch] = self._states([token_ids[n] for n in batch]).mean(axis=1)
            advance(len(batch))

        run_side_by_side(encode, _batches_of_equal_length(token_ids), self.threads)
        return means

    def encode_words(self, words: Sequence[str]) -> Floats:
        """[words, hidden size]: the mean of each word's tokens; zeros past the limit."""
        encoding = self._tokenizer.encode(
            list(map(without_surrogates, words)), is_pretokenized=True
        )
        owners = np.array([-1 if word is None else word for word in encoding.word_ids])
        owns = (np.arange(len(words))[:, None] == owners).astype(np.float32)
        return owns @ self._states([encoding.ids])[0] / owns.sum(axis=1, keepdims=True).clip(min=1)

    def _states(self, token_ids: list[list[int]]) -> Floats:
        import ctranslate2

        states = self._model.forward_batch(token_ids).last_hidden_state
        return np.array(states.to_device(ctranslate2.Device.cpu))


def _batches_of_equal_length(token_ids: Sequence[Sequence[int]]) -> list[list[int]]:
    """The numbers of the texts. With no padding, a text has the same vector in any batch."""
    by_length = defaultdict(list)
    for number, ids in enumerate(token_ids):
        by_length[len(ids)].append(number)
    return [
        numbers[start : start + _TOKENS_AT_ONCE // length]
        for length, numbers in by_length.items()
        if length
        for start in range(0, len(numbers), _TOKENS_AT_ONCE // length)
    ]
