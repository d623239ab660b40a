"""A pretrained encoder-decoder on CTranslate2, in int8. Neither PyTorch nor Transformers loads."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

from agritext.errors import InputError
from agritext.papers.titles.method import Sentences
from agritext.papers.titles.selection import select_sentences
from agritext.runtime.machine import Device, choose_device, thread_count
from agritext.runtime.progress import progress

_BATCH_HYPOTHESES = {"cpu": 32, "cuda": 256}
_RARE_WORD_TOKENS = 3


@dataclass(frozen=True)
class Seq2SeqSettings:
    """The defaults were chosen for flan-t5-base on the validation abstracts."""

    prompt: str = "Write a title for this research paper: "
    abstract_tokens: int = 500  # with the prompt, the 512 that T5 was trained on
    fewest_title_tokens: int = 10
    most_title_tokens: int = 64
    length_penalty: float = 1.25  # above 1, as the model's titles are shorter than real ones
    compute_type: str = "auto"  # int8 wherever the hardware has it


class Seq2SeqDecoder:
    def __init__(
        self, folder: Path, settings: Seq2SeqSettings, threads: int | None, device: Device
    ) -> None:
        self.settings = settings
        place = choose_device(device, device != "cpu" and ctranslate2.get_cuda_device_count() > 0)
        # Replicas share their weights, and one on each core beats one spread over all cores.
        self._replicas = thread_count(threads) if place == "cpu" else 1
        self._batch_hypotheses = _BATCH_HYPOTHESES[place]
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._translator = ctranslate2.Translator(
                str(folder),
                place,
                compute_type=settings.compute_type,
                inter_threads=self._replicas,
                intra_threads=1,
            )
        except Exception as error:  # tokenizers raises nothing more specific
            raise InputError(
                f"{folder}: expected an encoder-decoder model such as T5 ({error}).\n"
                "If it is a damaged copy in the cache, delete the folder and run again."
            ) from None
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self.knows = cache(self._survives_tokenizer)

    def is_rare(self, word: str) -> bool:
        spellings = (word.lower(), word.title())
        return all(len(self._tokens(spelling)) >= _RARE_WORD_TOKENS for spelling in spellings)

    def source_tokens(self, sentences: Sentences) -> list[str]:
        """What the model reads: the prompt, then as much of the abstract as it has room for."""
        room = self.settings.abstract_tokens
        sizes = [len(self._tokens(sentence)) for sentence in sentences]
        text = " ".join(select_sentences(sentences, sizes, room))
        encoding = self._tokenizer.encode(self.settings.prompt + text, add_special_tokens=False)
        encoding.truncate(len(self._tokens(self.settings.prompt)) + room)
        return list(self._tokenizer.post_process(encoding).tokens)

    def decode(self, abstracts: Sequence[Sentences], beam: int, retry: bool) -> list[list[str]]:
        sources = [tuple(self.source_tokens(sentences)) for sentences in abstracts]
        # Longest first: batches hold little padding, and the cores finish together.
        ordered = sorted(set(sources), key=lambda source: (-len(source), source))
        size = max(1, min(self._batch_hypotheses // beam, math.ceil(len(ordered) / self._replicas)))
        batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]

        titles: dict[tuple[str, ...], list[str]] = {}
        # Our own queue, unlike CTranslate2's, empties on Ctrl+C.
        with (
            progress("Trying other titles" if retry else "Writing titles", len(ordered)) as advance,
            ThreadPoolExecutor(self._replicas) as pool,
        ):
            for decoded in pool.map(partial(self._decode_batch, beam=beam, retry=retry), batches):
                titles.update(decoded)
                advance(len(decoded))
        return [titles[source] for source in sources]

    def _decode_batch(
        self, sources: list[tuple[str, ...]], beam: int, retry: bool
    ) -> dict[tuple[str, ...], list[str]]:
        results = self._translator.translate_batch(
            [list(source) for source in sources],
            beam_size=beam,
            num_hypotheses=beam,
            length_penalty=self.settings.length_penalty,
            min_decoding_length=self.settings.fewest_title_tokens,
            max_decoding_length=self.settings.most_title_tokens,
            disable_unk=True,
            # Not at first: the ban also makes the model misspell OsWRKY13 after OsWRKY12.
            no_repeat_ngram_size=3 if retry else 0,
        )
        return {
            source: [self._text(title) for title in result.hypotheses if self._has_ended(title)]
            for source, result in zip(sources, results, strict=True)
        }

    def _has_ended(self, tokens: list[str]) -> bool:
        return len(tokens) < self.settings.most_title_tokens

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _text(self, tokens: list[str]) -> str:
        ids = (self._tokenizer.token_to_id(token) for token in tokens)
        return str(self._tokenizer.decode([index for index in ids if index is not None]))

    def _survives_tokenizer(self, character: str) -> bool:
        return character in self._tokenizer.decode(self._tokens(character))
