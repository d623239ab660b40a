"""textsum's network: a bidirectional LSTM, and an LSTM decoder with Bahdanau attention.

With `copies` it is also a pointer-generator (See, Liu and Manning, 2017). In shapes, B is
the batch, S the source's tokens, W the hypotheses for each source and T the title's tokens.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from agritext.papers.titles.lstm.settings import LstmSettings
from agritext.papers.titles.lstm.vocabulary import (
    END_ID,
    MOST_SENTENCES,
    MOST_USES,
    SHAPES,
    Source,
    Vocabulary,
)

PADDING = -1
_COPY_CUES = 4


class Memory(NamedTuple):
    """What the encoder leaves for the decoder."""

    states: Tensor  # (B, S, 2 * encoder width)
    keys: Tensor  # (B, S, attention width)
    words: Tensor  # (B, S)
    slots: Tensor  # (B, S)


class State(NamedTuple):
    """The decoder after a step. Each tensor is (B, W, ...)."""

    hidden: Tensor
    cell: Tensor
    context: Tensor
    attention: Tensor
    run: Tensor  # for each source token, how many of those before it the title just wrote
    used: Tensor  # whether the title already has each source token


def padded(rows: Sequence[Sequence[object]], device: str) -> Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=PADDING).to(device)


def source_tensors(sources: Sequence[Source], device: str) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    _, words, slots, traits, contexts = zip(*sources, strict=True)
    vectors = padded([[0] if each is None else each for each in contexts], device).float()
    return padded(words, device), padded(slots, device), padded(traits, device), vectors


class BidirectionalLayer(nn.Module):
    """Each text is reversed within its own length, as packed sequences are slow on a CPU."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, width, batch_first=True)
        self.backward = nn.LSTM(inputs, width, batch_first=True)

    def forward(self, inputs: Tensor, reversal: tuple[Tensor, Tensor]) -> Tensor:
        with torch.autocast(inputs.device.type, enabled=False):  # rounding adds up along a text
            backward = self.backward(inputs[reversal])[0][reversal]
            return torch.cat([self.onward(inputs)[0], backward], -1)


class TitleNetwork(nn.Module):
    def __init__(self, vocabulary: Vocabulary, settings: LstmSettings) -> None:
        super().__init__()
        self.settings, self.written = settings, vocabulary.written
        embedding, memory = settings.embedding, 2 * settings.encoder_width
        hidden = settings.decoder_width
        self.words = nn.Embedding(
            len(vocabulary.spellings), embedding, sparse=settings.softmax_samples is not None
        )
        self.encoder = nn.ModuleList(
            BidirectionalLayer(memory if layer else embedding, settings.encoder_width)
            for layer in range(settings.layers)
        )
        self.bridge = nn.Linear(memory, hidden)
        self.key = nn.Linear(memory, settings.attention_width, bias=False)
        self.query = nn.Linear(hidden, settings.attention_width)
        self.energy = nn.Linear(settings.attention_width, 1, bias=False)
        self.decoder = nn.LSTMCell(embedding + memory, hidden)
        self.mix = nn.Linear(hidden + memory, settings.output_width)
        self.output = nn.Linear(settings.output_width, self.written)
        self.dropout = nn.Dropout(settings.dropout)
        if settings.copies:
            sizes = (MOST_USES, MOST_SENTENCES, SHAPES)
            self.traits = nn.ModuleList(nn.Embedding(size, embedding) for size in sizes)
            self.cue_weights = nn.Linear(hidden, _COPY_CUES)
            self.gate = nn.Linear(settings.output_width, 1)
        if settings.base:
            self.from_base = nn.Linear(settings.base_width, embedding)
        for part in self.modules():
            if isinstance(part, nn.Embedding):
                nn.init.normal_(part.weight, std=0.3)

    def forward(
        self, words: Tensor, slots: Tensor, traits: Tensor, contexts: Tensor, title: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The features (B, T, output width) and the attention (B, T, S) for a known title."""
        memory, state = self.encode(words, slots, traits, contexts)
        previous = torch.cat([torch.full_like(title[:, :1], END_ID), title[:, :-1].clamp(min=0)], 1)
        inputs = self.embed(memory, previous)
        states = []
        for slot, vector in zip(previous.split(1, 1), inputs.split(1, 1), strict=True):
            states.append(state := self.step(memory, state, slot, vector))
        joined = State(*(torch.cat(parts, 1) for parts in zip(*states, strict=True)))
        return self.features(joined), joined.attention

    def encode(
        self, words: Tensor, slots: Tensor, traits: Tensor, contexts: Tensor
    ) -> tuple[Memory, State]:
        lengths = (words != PADDING).sum(1, keepdim=True)
        rows = torch.arange(words.size(0), device=words.device)[:, None]
        reversal = rows, (lengths - 1 - torch.arange(words.size(1), device=words.device)) % lengths
        states = self.words(words.clamp(min=0))
        if self.settings.copies:
            for index, table in enumerate(self.traits):
                states = states + table(traits[..., index].clamp(min=0))
        if self.settings.base:
            states = states + self.from_base(self.dropout(contexts))
        for layer in self.encoder:
            states = layer(self.dropout(states), reversal)

        width = self.settings.encoder_width
        ends = torch.cat([states[rows, lengths - 1, :width], states[:, :1, width:]], -1)
        hidden = self.bridge(ends).tanh()
        nowhere = torch.zeros_like(words[:, None], dtype=torch.float32)
        first = State(hidden, hidden, torch.zeros_like(ends), nowhere, nowhere, nowhere)
        return Memory(states, self.key(states), words.clamp(min=0), slots), first

    def embed(self, memory: Memory, slots: Tensor) -> Tensor:
        copied = memory.words.gather(1, (slots - self.written).clamp(min=0))
        return self.dropout(self.words(torch.where(slots < self.written, slots, copied)))

    def step(self, memory: Memory, state: State, previous: Tensor, vector: Tensor) -> State:
        """The state after writing the slots `previous` (B, W), whose embeddings are `vector`."""
        inputs = torch.cat([vector, state.context], -1).flatten(0, 1)
        recurrent = self.decoder(inputs, (state.hidden.flatten(0, 1), state.cell.flatten(0, 1)))
        hidden, cell = (part.unflatten(0, (-1, previous.size(1))) for part in recurrent)
        pairs = memory.keys[:, None] + self.query(hidden)[:, :, None]
        energy = self.energy(pairs.tanh_()).squeeze(-1).float()

        run, used = state.run, state.used
        if self.settings.copies:  # titles copy whole phrases, and seldom a word twice
            is_previous = (memory.slots[:, None] == previous[..., None]).float()
            run, used = _shifted(is_previous * (1 + run)), used.maximum(is_previous)
            follows = _shifted(is_previous * state.attention)
            cues = torch.stack([run.clamp(max=1), (run - 1).clamp(0, 1), follows, used], -1)
            energy = energy + (cues * self.cue_weights(hidden)[:, :, None]).sum(-1)
        attention = energy.masked_fill(memory.slots[:, None] == PADDING, -torch.inf).softmax(-1)
        context = attention.to(memory.states.dtype) @ memory.states
        return State(hidden, cell, context, attention, run, used)

    def features(self, state: State) -> Tensor:
        return self.dropout(self.mix(torch.cat([state.hidden, state.context], -1)))

    def probabilities(self, features: Tensor, attention: Tensor, slots: Tensor) -> Tensor:
        """Of each slot: the words that it can write, then the source's places."""
        generated = self.output(features).float().softmax(-1)
        if not self.settings.copies:
            return generated
        gate = self.gate(features).float().sigmoid()
        room = nn.functional.pad(gate * generated, (0, slots.size(1)))
        places = slots.clamp(min=0)[:, None].expand_as(attention)
        return room.scatter_add(-1, places, (1 - gate) * attention)


def _shifted(by_place: Tensor) -> Tensor:
    return nn.functional.pad(by_place[..., :-1], (1, 0))
