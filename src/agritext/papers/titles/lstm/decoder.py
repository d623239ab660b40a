"""Titles from a trained LSTM, on PyTorch."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch
from safetensors.torch import load

from agritext.papers.titles.consensus import agreement
from agritext.papers.titles.lstm.contexts import Contexts
from agritext.papers.titles.lstm.network import TitleNetwork, padded, source_tensors
from agritext.papers.titles.lstm.search import beam_search
from agritext.papers.titles.lstm.settings import LstmSettings
from agritext.papers.titles.lstm.vocabulary import Source, Vocabulary
from agritext.papers.titles.method import Attention, Hypothesis, Sentences, ranked
from agritext.papers.titles.preparation import split_tokens
from agritext.papers.titles.spelling import join_tokens
from agritext.runtime.machine import Device, thread_count
from agritext.runtime.progress import progress
from agritext.runtime.tensors import torch_device, torch_threads

WEIGHTS, VOCABULARY = "network.safetensors", "vocabulary.json"

_WIDENING = 3  # of the beam, where its titles are compared
_LIKELIHOOD_WEIGHT = 0.15  # beside the agreement


class LstmDecoder:
    def __init__(
        self,
        files: Mapping[str, bytes],
        settings: LstmSettings,
        threads: int | None,
        device: Device,
    ) -> None:
        self._device, self._threads = torch_device(device), thread_count(threads)
        self._vocabulary = Vocabulary.from_json(files[VOCABULARY], settings)
        self._contexts = Contexts(files, self._threads, device) if settings.base else None
        # A whole vocabulary is slow, and so is a base.
        self.batch_hypotheses = 128 if settings.copies and not settings.base else 32
        with torch.random.fork_rng(devices=[]):
            self._network = TitleNetwork(self._vocabulary, settings)
        self._network.load_state_dict(load(files[WEIGHTS]))
        self._network.to(self._device).eval()

    def knows(self, character: str) -> bool:
        return self._vocabulary.knows(character)

    def is_rare(self, word: str) -> bool:
        return self._vocabulary.is_rare(word)

    def decode(self, abstracts: Sequence[Sentences], beam: int, retry: bool) -> list[list[str]]:
        def decode_batch(batch: Sequence[Sentences]) -> list[list[str]]:
            sources, settings = self._read(batch), self._network.settings
            width = beam * _WIDENING if settings.ranks_by_agreement and beam > 1 else beam
            bans_repeats = retry or settings.copies
            found = beam_search(self._network, sources, width, bans_repeats, self._device)
            return list(map(self._texts, found, sources, batch))

        size = max(1, self.batch_hypotheses // beam)
        batches = [abstracts[start : start + size] for start in range(0, len(abstracts), size)]
        titles: list[list[str]] = []
        # The steps are too small to share, so each core takes its own batch.
        with (
            progress("Writing titles", len(abstracts)) as advance,
            torch_threads(1),
            ThreadPoolExecutor(self._threads) as pool,
        ):
            for decoded in pool.map(decode_batch, batches):
                titles += decoded
                advance(len(decoded))
        return titles

    @torch.inference_mode()
    def attention(self, sentences: Sentences, title: str) -> Attention:
        [source] = self._read([sentences])
        slots = self._vocabulary.title_slots(title, source)[:-1]
        tensors = *source_tensors([source], self._device), padded([slots], self._device)
        _, [weights] = self._network(*tensors)
        return Attention(source.tokens, split_tokens(title)[: len(slots)], weights.tolist())

    def _read(self, abstracts: Sequence[Sentences]) -> list[Source]:
        sources = [self._vocabulary.read(sentences) for sentences in abstracts]
        return self._contexts.added_to(sources) if self._contexts else sources

    def _texts(
        self, found: list[tuple[float, list[int]]], source: Source, sentences: Sentences
    ) -> list[str]:
        tokens = [[self._vocabulary.token(slot, source) for slot in slots] for _, slots in found]
        texts = join_tokens(tokens, sentences)
        if not self._network.settings.ranks_by_agreement:
            return texts
        titles = list(map(Hypothesis, texts, (likelihood for likelihood, _ in found)))
        return ranked(titles, agreement(titles), _LIKELIHOOD_WEIGHT)
