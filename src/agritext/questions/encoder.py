"""The fine-tuned pretrained encoder of the `accurate` preset, run in int8 without PyTorch."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from agritext.runtime.arrays import Floats
from agritext.runtime.machine import Device, choose_device
from agritext.text.normalize import canonical
from agritext.text.sentence_encoder import mean_states

MOST_TOKENS = 128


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
        means = np.zeros((len(texts), len(self.head)), np.float32)
        for number, mean in mean_states(model, token_ids, threads).items():
            means[number] = mean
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
