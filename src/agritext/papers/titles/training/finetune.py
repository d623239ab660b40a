"""The `Learner` that fine-tunes a pretrained encoder-decoder."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import torch
import transformers
from tokenizers import Encoding
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers.activations import NewGELUActivation

from agritext.errors import Option
from agritext.papers.titles import wording
from agritext.papers.titles.model_words import WORD, terms
from agritext.papers.titles.neural import is_readable
from agritext.papers.titles.seq2seq import UNTRAINED, Seq2SeqSettings
from agritext.papers.titles.spelling import inner_words, sentence_case, usual_spellings
from agritext.papers.titles.subwords import Subwords
from agritext.papers.titles.symbols import spell_out
from agritext.papers.titles.training.bases import layers_of, load, suitable
from agritext.papers.titles.training.learner import Exported
from agritext.papers.titles.training.pairs import Pair, keep, length_floor
from agritext.papers.titles.training.settings import Pretrained
from agritext.runtime.conversion import converted_files

_KINDS = "BART or T5"
_NO_LABEL = -100
# On a CPU the time is better spent on more records than on the lower layers' gradients.
_FROZEN_ENCODER_SHARE = 2 / 3
_SPELLING_SAMPLE, _LENGTH_SAMPLE = 5000, 1000


class Ids(NamedTuple):
    source: list[int]
    title: list[int]
    weights: list[float]  # of the title's tokens


class FineTuner:
    def __init__(self, settings: Pretrained, device: str) -> None:
        self._settings, self._device = settings, device
        with suitable(settings.base, _KINDS):
            self._tokenizer, self._model = load(settings.base, transformers.AutoModelForSeq2SeqLM)
        self._subwords = Subwords(self._tokenizer.backend_tokenizer.to_str().encode())
        self._spellings: dict[str, str] = {}
        takes_prompt = "t5" in self._model.config.model_type
        self._decoding = Seq2SeqSettings(
            prompt=Seq2SeqSettings.prompt if takes_prompt else "",
            abstract_tokens=settings.abstract_tokens,
            length_penalty=settings.length_penalty,
            widening=UNTRAINED.widening,
        )

        for part in list(self._model.modules()):
            if isinstance(getattr(part, "act", None), NewGELUActivation):
                part.act = torch.nn.GELU("tanh")  # the same function, in one pass instead of eight
        encoder, decoder = map(layers_of, (self._model.get_encoder(), self._model.get_decoder()))
        frozen = round(_FROZEN_ENCODER_SHARE * len(encoder)) if device == "cpu" else 0
        self._trained = encoder[frozen:] + decoder
        self._model.requires_grad_(False).to(device).eval()
        self._trained.requires_grad_(True)

    @property
    def network(self) -> torch.nn.Module:
        return self._model

    def readable(self, pairs: Sequence[Pair]) -> list[Pair]:
        """The pairs in the model's languages. From them it learns spellings and titles' lengths."""
        kept = keep(
            pairs,
            lambda pair: is_readable(
                spell_out(" ".join((*pair.sentences, pair.title)), self._subwords.knows),
                self._subwords.knows,
            ),
            f"{self._settings.base} cannot read their language",
            (
                "Use ",
                Option("preset", "chinese"),
                " or ",
                Option("preset", "lstm"),
                ", or name a model for that language with ",
                Option("base"),
                ".",
            ),
        )
        sentences = (sentence for pair in kept[:_SPELLING_SAMPLE] for sentence in pair.sentences)
        self._spellings = usual_spellings(inner_words(sentences))
        floor = length_floor([len(self._title(pair)[1]) - 1 for pair in kept[:_LENGTH_SAMPLE]])
        self._decoding = replace(self._decoding, fewest_title_tokens=floor)
        return kept

    def learn_wording(self, training: Sequence[Pair], seed: int) -> dict[str, bytes]:
        if len(training) < wording.FEWEST_PAPERS:
            return {}
        knows = self._subwords.knows
        abstracts = [[spell_out(s, knows) for s in pair.sentences] for pair in training]
        titles = [spell_out(pair.title, knows) for pair in training]
        return {wording.FILE: wording.Wording.learn(abstracts, titles, seed).to_bytes()}

    def example(self, pair: Pair) -> Ids:
        sentences = [spell_out(sentence, self._subwords.knows) for sentence in pair.sentences]
        prompt, room = self._decoding.prompt, self._settings.training_tokens
        source = self._subwords.source(sentences, prompt, room)
        title, encoding = self._title(pair)
        unread = _unread_letters(title, self._subwords.text(source.tokens))
        weights = [
            self._settings.unread_weight if end - 1 in unread else 1.0
            for _, end in encoding.offsets
        ]
        return Ids(source.ids, encoding.ids, weights)

    def loss(self, examples: Sequence[Ids], epoch: int | None) -> torch.Tensor:
        # No dropout in the first epoch: a model cannot memorise records that it has not seen.
        self._trained.train(bool(epoch))
        sources = self._padded([example.source for example in examples])
        titles = self._padded([example.title for example in examples])
        logits = self._model(
            input_ids=sources.clamp(min=0),
            attention_mask=sources != _NO_LABEL,
            decoder_input_ids=self._model.prepare_decoder_input_ids_from_labels(titles),
            use_cache=False,
        ).logits
        losses = cross_entropy(logits.flatten(0, 1).float(), titles.flatten(), reduction="none")
        weights = self._padded([example.weights for example in examples]).flatten().clamp(min=0)
        return (losses * weights).sum() / weights.sum()

    def draw_graph(self, board: Any, examples: Sequence[Ids]) -> None:
        board.add_text("network", f"<pre>{self._model}</pre>")

    def export(self) -> Exported:
        with suitable(self._settings.base, _KINDS):
            files = converted_files(self._model, self._tokenizer)
        return Exported({"seq2seq": asdict(self._decoding)}, files)

    def _title(self, pair: Pair) -> tuple[str, Encoding]:
        title = sentence_case(pair.title, pair.sentences, self._spellings).rstrip(".")
        title = spell_out(title, self._subwords.knows)
        return title, self._subwords.encode(title, self._decoding.most_title_tokens)

    def _padded(self, rows: Sequence[Sequence[float]]) -> torch.Tensor:
        tensors = [torch.tensor(row) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=_NO_LABEL).to(self._device)


def _unread_letters(title: str, source: str) -> set[int]:
    """The places in `title` of the words that the model could only guess from `source`."""
    known = terms(source)
    guessed = (word for word in WORD.finditer(title) if terms(word[0]) - known)
    return {place for word in guessed for place in range(*word.span())}
