"""The fine-tuned pretrained encoder of the `accurate` preset, run in int8 without PyTorch."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from agritext.runtime.arrays import Floats
from agritext.runtime.machine import Device, choose_device
from agritext.runtime.workers import run_side_by_side
from agritext.text.normalize import canonical

MOST_TOKENS = 128
_TOKENS_AT_ONCE = 1024


@dataclass
class Encoder:
    files: dict[str, bytes]  # a CTranslate2 model, and tokenizer.json
    head: Floats  # [hidden size, classes], over the mean of the last layer
    head_bias: Floats
    device: Device = "cpu"
    _running: tuple[int, Any, Any] | None = field(default=None, init=False)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_running": None}  # scikit-learn copies models between processes

    def logits(self, texts: list[str], threads: int) -> Floats:
        tokenizer, model = self._start(threads)
        token_ids = [tokenizer.encode(canonical(text)).ids for text in texts]
        # With no padding, a text scores the same in any batch.
        by_length = defaultdict(list)
        for number, ids in enumerate(token_ids):
            by_length[len(ids)].append(number)
        batches = [
            numbers[start : start + _TOKENS_AT_ONCE // length]
            for length, numbers in by_length.items()
            if length
            for start in range(0, len(numbers), _TOKENS_AT_ONCE // length)
        ]
        means = np.zeros((len(texts), len(self.head)), np.float32)

        def encode(batch: list[int]) -> None:
            import ctranslate2

            states = model.forward_batch([token_ids[n] for n in batch]).last_hidden_state
            means[batch] = np.array(states.to_device(ctranslate2.Device.cpu)).mean(axis=1)

        run_side_by_side(encode, batches, threads)
        return means @ self.head + self.head_bias

    def _start(self, threads: int) -> tuple[Any, Any]:
        if self._running is None or self._running[0] != threads:
            import ctranslate2
            from tokenizers import Tokenizer

            tokenizer = Tokenizer.from_buffer(self.files["tokenizer.json"])
            tokenizer.no_padding()
            tokenizer.enable_truncation(MOST_TOKENS)
            has_gpu = self.device != "cpu" and ctranslate2.get_cuda_device_count() > 0
            model = ctranslate2.Encoder(
                "encoder",
                choose_device(self.device, has_gpu),
                files=dict(self.files),
                inter_threads=threads,
                intra_threads=1,
            )
            self._running = threads, tokenizer, model
        return self._running[1:]
