"""A pretrained encoder-decoder on CTranslate2, in int8. Neither PyTorch nor Transformers loads."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ctranslate2

from agritext.errors import InputError
from agritext.papers.titles import wording
from agritext.papers.titles.coverage import coverage
from agritext.papers.titles.method import Hypothesis, Sentences, ranked
from agritext.papers.titles.subwords import Subwords
from agritext.runtime.machine import Device, start_ctranslate2, thread_count
from agritext.runtime.progress import progress

_BATCH_HYPOTHESES = {"cpu": 16, "cuda": 256}
# On a CPU, the encoder takes twice as long for each token once a batch outgrows the cache.
_BATCH_TOKENS = {"cpu": 2000, "cuda": 128_000}
_TOKENIZER = "tokenizer.json"
_PATIENCE = 2  # titles to finish for each beam, where there is a way to choose among them
_LIKELIHOOD_WEIGHT = 0.25  # beside a title's worth


@dataclass(frozen=True)
class Seq2SeqSettings:
    """The defaults were chosen for flan-t5-base on the validation abstracts."""

    prompt: str = "Write a title for this research paper: "
    abstract_tokens: int = 500  # with the prompt, the 512 that T5 was trained on
    fewest_title_tokens: int = 10
    most_title_tokens: int = 64
    length_penalty: float = 1.25  # above 1, as the model's titles are shorter than real ones
    compute_type: str = "auto"  # int8 wherever the hardware has it
    widening: int = 1  # of a beam above 1, so that there are more titles to rank
    ranks_by_coverage: bool = False  # where no wording was learnt


UNTRAINED = Seq2SeqSettings(widening=2, ranks_by_coverage=True)
QUICK = Seq2SeqSettings(abstract_tokens=160)


class Seq2SeqDecoder:
    def __init__(
        self,
        model: Path | dict[str, bytes],
        settings: Seq2SeqSettings,
        threads: int | None,
        device: Device,
    ) -> None:
        """`model` is a converted model's folder, or its files."""
        self.settings = settings
        cores = thread_count(threads)
        name = str(model) if isinstance(model, Path) else "the model"

        def start(place: str) -> ctranslate2.Translator:
            # On a GPU "auto" is float16, in which T5 overflows. "default" is as converted.
            is_auto_on_gpu = place == "cuda" and settings.compute_type == "auto"
            translator = ctranslate2.Translator(
                name,
                place,
                compute_type="default" if is_auto_on_gpu else settings.compute_type,
                # Replicas share their weights, and one on each core beats one over all cores.
                inter_threads=cores if place == "cpu" else 1,
                intra_threads=1,
                files=None if isinstance(model, Path) else dict(model),
            )
            if place == "cuda":
                translator.translate_batch([["a"]], max_decoding_length=1)
            return translator

        learnt = None if isinstance(model, Path) else model.get(wording.FILE)
        self._worth = coverage if settings.ranks_by_coverage else None
        if learnt:
            self._worth = wording.Wording.from_bytes(learnt).expected_rouge
        try:
            tokenizer = (
                (model / _TOKENIZER).read_bytes() if isinstance(model, Path) else model[_TOKENIZER]
            )
            self._subwords = Subwords(tokenizer)
            self._translator = start_ctranslate2(device, start)
        except InputError:
            raise
        except Exception as error:  # tokenizers raises nothing more specific
            raise InputError(
                f"{name}: expected an encoder-decoder model such as T5 ({error}).\n"
                "If it is a damaged copy in the cache, delete the folder and run again.",
                kind="bad_model",
            ) from None
        self._replicas = self._translator.num_translators
        self.batch_hypotheses = _BATCH_HYPOTHESES[self._translator.device]

    def knows(self, character: str) -> bool:
        return self._subwords.knows(character)

    def is_rare(self, word: str) -> bool:
        return self._subwords.is_rare(word)

    def source_tokens(self, sentences: Sentences) -> list[str]:
        prompt, room = self.settings.prompt, self.settings.abstract_tokens
        return list(self._subwords.source(sentences, prompt, room).tokens)

    def decode(self, abstracts: Sequence[Sentences], beam: int, retry: bool) -> list[list[str]]:
        beam *= 1 if retry or beam == 1 else self.settings.widening
        sources = [tuple(self.source_tokens(sentences)) for sentences in abstracts]
        # Longest first: batches hold little padding, and the cores finish together.
        ordered = sorted(set(sources), key=lambda source: (-len(source), source))
        fitting = _BATCH_TOKENS[self._translator.device] // self.settings.abstract_tokens
        size = max(1, min(self.batch_hypotheses // beam, fitting))
        batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]

        titles: dict[tuple[str, ...], list[Hypothesis]] = {}
        # Our own queue, unlike CTranslate2's, empties on Ctrl+C.
        with (
            progress("Trying other titles" if retry else "Writing titles", len(ordered)) as advance,
            ThreadPoolExecutor(self._replicas) as pool,
        ):
            decode = partial(self._decode_batch, beam=beam, retry=retry)
            try:
                for decoded in pool.map(decode, batches):
                    titles.update(decoded)
                    advance(len(decoded))
            except RuntimeError as error:  # it has too few positions, or the GPU too little memory
                raise InputError(
                    f"The model could not write titles: {error}", kind="bad_model"
                ) from None
        return list(map(self._ranked, abstracts, (titles[source] for source in sources)))

    def _ranked(self, sentences: Sentences, titles: list[Hypothesis]) -> list[str]:
        texts = [title.text for title in titles]
        if self._worth is None or len(texts) < 2:
            return texts
        return ranked(titles, self._worth(sentences, texts), _LIKELIHOOD_WEIGHT)

    def _decode_batch(
        self, sources: list[tuple[str, ...]], beam: int, retry: bool
    ) -> dict[tuple[str, ...], list[Hypothesis]]:
        patience = _PATIENCE if self._worth and beam > 1 else 1
        floor = self.settings.fewest_title_tokens
        results = self._translator.translate_batch(
            [list(source) for source in sources],
            beam_size=beam,
            patience=patience,
            num_hypotheses=beam * patience,
            return_scores=True,
            length_penalty=self.settings.length_penalty,
            # A high floor makes a model say a short title twice.
            min_decoding_length=min(floor, Seq2SeqSettings.fewest_title_tokens) if retry else floor,
            max_decoding_length=self.settings.most_title_tokens,
            disable_unk=True,
            # Not at first: the ban also makes the model misspell OsWRKY13 after OsWRKY12.
            no_repeat_ngram_size=3 if retry else 0,
        )
        return {
            source: [
                Hypothesis(self._subwords.text(tokens), likelihood)
                for tokens, likelihood in zip(result.hypotheses, result.scores, strict=True)
                if self._has_ended(tokens)
            ]
            for source, result in zip(sources, results, strict=True)
        }

    def _has_ended(self, tokens: list[str]) -> bool:
        return len(tokens) < self.settings.most_title_tokens
