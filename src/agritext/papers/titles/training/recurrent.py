"""The `Learner` that trains an LSTM title model, from nothing or on top of a BERT."""

import math
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

import torch
from safetensors.torch import save
from torch import Tensor
from torch.nn import functional
from torch.utils.tensorboard import SummaryWriter

from agritext.papers.titles.lstm.contexts import FOLDER, Contexts
from agritext.papers.titles.lstm.decoder import VOCABULARY, WEIGHTS
from agritext.papers.titles.lstm.network import PADDING, TitleNetwork, padded, source_tensors
from agritext.papers.titles.lstm.settings import LstmSettings
from agritext.papers.titles.lstm.vocabulary import Source, Vocabulary
from agritext.papers.titles.preparation import split_tokens, tokenize
from agritext.papers.titles.spelling import usual_spellings
from agritext.papers.titles.symbols import spell_out
from agritext.papers.titles.training.learner import Exported
from agritext.papers.titles.training.pairs import Pair
from agritext.runtime.machine import Device

_LEAST_PROBABILITY = 1e-12
_REMEMBERED_ABSTRACTS = 10_000


class Slots(NamedTuple):
    source: Source
    title: list[int]


class LstmLearner:
    def __init__(self, pairs: Sequence[Pair], settings: LstmSettings, device: str) -> None:
        self._files: dict[str, bytes] = {}
        self._contexts = None
        if settings.base:
            from agritext.papers.titles.training.bases import lower_layers

            files, width = lower_layers(settings.base)
            self._files = {FOLDER + name: content for name, content in files.items()}
            place: Device = "cuda" if device == "cuda" else "cpu"
            threads = torch.get_num_threads()
            self._contexts = Contexts(self._files, threads, place, _REMEMBERED_ABSTRACTS)
            settings = replace(settings, base_width=width)
        self._settings, self._device = settings, device
        inner: Counter[str] = Counter()
        counts: Counter[str] = Counter()
        for pair in pairs:
            for sentence in pair.sentences:
                tokens = split_tokens(_plain(sentence))
                inner.update(tokens[1:])
                counts.update(map(str.lower, tokens))
            counts.update(tokenize(_plain(" ".join((pair.title, *pair.keywords)))))
        self._vocabulary = Vocabulary.learn(counts, usual_spellings(inner), settings)
        self.network = TitleNetwork(self._vocabulary, settings).to(device)

    def learn_wording(self, training: Sequence[Pair], seed: int) -> dict[str, bytes]:
        return {}

    def example(self, pair: Pair) -> Slots:
        source = self._vocabulary.read([_plain(sentence) for sentence in pair.sentences])
        return Slots(source, self._vocabulary.title_slots(_plain(pair.title).rstrip("."), source))

    def loss(self, examples: Sequence[Slots], epoch: int | None) -> Tensor:
        self.network.train(epoch is not None)
        _, slots, *_, titles = tensors = self._tensors(examples)
        features, attention = self.network(*tensors)
        is_token, samples = titles != PADDING, self._settings.softmax_samples
        if epoch is not None and samples and samples < self._vocabulary.written:
            output = self.network.output
            return sampled_softmax_loss(output, features[is_token], titles[is_token], samples)
        chances = self.network.probabilities(features, attention, slots)
        right = chances.gather(-1, titles.clamp(min=0)[..., None])[is_token]
        return -(right + _LEAST_PROBABILITY).log().mean()

    def draw_graph(self, board: SummaryWriter, examples: Sequence[Slots]) -> None:
        *source, titles = self._tensors(examples)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that the decoder's loop is traced unrolled
            board.add_graph(self.network, (*source, titles[:, :2]))

    def export(self) -> Exported:
        weights = {
            name: tensor.to("cpu", copy=True) for name, tensor in self.network.state_dict().items()
        }
        files = {WEIGHTS: save(weights), VOCABULARY: self._vocabulary.to_json()}
        return Exported({"lstm": asdict(self._settings)}, files | self._files)

    def _tensors(self, examples: Sequence[Slots]) -> tuple[Tensor, ...]:
        sources, titles = zip(*examples, strict=True)
        read = self._contexts.added_to(sources) if self._contexts else sources
        return *source_tensors(read, self._device), padded(titles, self._device)


def sampled_softmax_loss(
    output: torch.nn.Linear, features: Tensor, targets: Tensor, samples: int
) -> Tensor:
    """Cross-entropy among each target and `samples` words drawn by Zipf's law (Jean et al., 2015).

    Word 0 must be the commonest. Only the rows that take part get a gradient.
    """
    log_size = math.log(output.out_features + 1)
    draws = (torch.rand(samples, device=features.device) * log_size).exp().long() - 1
    drawn = draws.clamp(max=output.out_features - 1).unique()
    words = torch.cat([targets, drawn])
    chance = (1 / (words + 1)).log1p() / log_size
    expected = -(samples * (-chance).log1p()).expm1()  # of being drawn at all
    weights = functional.embedding(words, output.weight, sparse=True)
    bias = output.bias[words] - expected.log()

    own = len(targets)
    right = (features * weights[:own]).sum(1) + bias[:own]
    others = functional.linear(features, weights[own:], bias[own:])
    others = others.masked_fill(targets[:, None] == drawn, -torch.inf)
    return -torch.cat([right[:, None], others], 1).float().log_softmax(1)[:, 0].mean()


def _plain(text: str) -> str:
    """As the model will be given it: `CO₂` as `CO2`."""
    return spell_out(text, lambda character: True)
