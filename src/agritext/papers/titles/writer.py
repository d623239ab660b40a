"""`TitleWriter`: one way in to every method."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from agritext.errors import InputError, Option
from agritext.files.limits import ABSTRACT_CHARACTERS, check_length
from agritext.files.model_folder import has_own_weights, is_model_folder, read_model
from agritext.papers.cleaning import prose_sentences
from agritext.papers.titles.fallback import PhraseMethod
from agritext.papers.titles.lead import LEAD
from agritext.papers.titles.method import Attention, Suggestion, TitleMethod
from agritext.papers.titles.neural import CheckedModel, Decoder, UncheckedModel
from agritext.papers.titles.pasted import mend_words
from agritext.papers.titles.stored import KIND, open_decoder
from agritext.papers.titles.symbols import spell_out
from agritext.papers.titles.textrank import TEXTRANK
from agritext.runtime.machine import Device
from agritext.runtime.pretrained import ModelUnavailableError, converted
from agritext.text.languages import Language

DEFAULT_MODEL = "google/flan-t5-base"
QUICK_MODEL = "quick"
DEFAULT_BEAM = 4
MOST_CANDIDATES = 20
WIDEST_BEAM = 40

_BY_RULES: dict[str, TitleMethod] = {
    LEAD.name: LEAD,
    TEXTRANK.name: TEXTRANK,
    PhraseMethod.name: PhraseMethod(),
}
# A hub name looks like a relative path, so any other model must be asked for with "hf:".
_HUB_MODEL = re.compile(r"hf:(.+)|(google/flan-t5-(?:small|base|large|xl|xxl))")
_NO_ABSTRACT = Suggestion(note="no abstract")


class TitleWriter:
    """Writes a title for each abstract. Get one from `TitleWriter.load`."""

    def __init__(self, method: TitleMethod, preset: str | None = None) -> None:
        self._method = method
        self.preset = preset  # of a model from `papers train`

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        *,
        threads: int | None = None,
        device: Device = "auto",
        beam: int = DEFAULT_BEAM,
    ) -> Self:
        """Load `quick`, `phrases`, `lead`, `textrank`, a folder, `hf:OWNER/NAME` or the default."""
        _check_range(beam, WIDEST_BEAM, "a beam width")
        if isinstance(model, str) and model in _BY_RULES:
            return cls(_BY_RULES[model])
        if model == QUICK_MODEL:
            decoder = _pretrained_decoder(DEFAULT_MODEL, threads, device, is_quick=True)
            unread = _unread_by(str(DEFAULT_MODEL))
            return cls(CheckedModel(QUICK_MODEL, decoder, 1, unread, narrowest_retry=2))
        source = DEFAULT_MODEL if model in (None, "default") else _locate(model or "")
        preset, unread = None, _unread_by(str(source))
        if isinstance(source, Path) and (is_model_folder(source) or has_own_weights(source)):
            description, files = read_model(source, KIND)
            decoder = open_decoder(description, files, threads, device)
            preset = description["preset"]
            base = description["training"]["settings"]["network"].get("base")
            unread = ("English", "other") if preset == "chinese" else _unread_by(base or "")
        else:
            decoder = _pretrained_decoder(source, threads, device)
        return cls(CheckedModel(str(source), decoder, beam, unread), preset)

    @property
    def batch_size(self) -> int:
        return self._method.batch_size

    def unchecked(self) -> "TitleWriter":
        """The same model, without the step after decoding."""
        method = self._method
        if isinstance(method, CheckedModel):
            method = UncheckedModel(method.name, method.decoder, method.beam)
        return TitleWriter(method, self.preset)

    def attention(self, abstract: str, title: str) -> Attention | None:
        """Where an LSTM model looks as it writes `title`; None for other models."""
        decoder: Any = getattr(self._method, "decoder", None)
        if not hasattr(decoder, "attention"):
            return None
        title, *sentences = (spell_out(s, decoder.knows) for s in (title, *_prose(abstract, 1)))
        return decoder.attention(sentences, title)

    def write(self, abstracts: Iterable[str | None]) -> list[str | None]:
        """A title for each abstract, in order; None where there is no abstract."""
        return [suggestion.generated for suggestion in self.suggest(abstracts)]

    def suggest(self, abstracts: Iterable[str | None], candidates: int = 1) -> list[Suggestion]:
        """Up to `candidates` different titles for each abstract, and where they came from."""
        _check_range(candidates, MOST_CANDIDATES, "a number of candidates")
        if isinstance(abstracts, str):
            raise TypeError("Expected a list of abstracts, found one string. Write [abstract].")
        prose = [_prose(abstract, number) for number, abstract in enumerate(abstracts, 1)]
        suggestions = iter(self._method.suggest(list(filter(None, prose)), candidates))
        return [next(suggestions) if sentences else _NO_ABSTRACT for sentences in prose]


def _pretrained_decoder(
    source: str | Path, threads: int | None, device: Device, is_quick: bool = False
) -> Decoder:
    from agritext.papers.titles.seq2seq import QUICK, UNTRAINED, Seq2SeqDecoder

    try:
        folder = converted(source)
    except ModelUnavailableError as error:
        raise error.advising(
            Option("model", "textrank"),
            " needs no download, nor does ",
            Option("model", "phrases"),
            " for Chinese.",
        ) from None
    return Seq2SeqDecoder(folder, QUICK if is_quick else UNTRAINED, threads, device)


def _unread_by(model: str) -> tuple[Language, ...]:
    """Flan-T5 knows the letters of Spanish and French, but titles them half in English."""
    return ("other",) if model.removeprefix("hf:").startswith("google/flan-t5-") else ()


def _locate(model: str | Path) -> str | Path:
    """A folder as a `Path`, or a hub model's name."""
    if model and (folder := Path(model).expanduser()).is_dir():
        return folder
    if isinstance(model, str) and (hub := _HUB_MODEL.fullmatch(model)):
        return hub[1] or hub[2]
    raise InputError(
        f"{model}: no such model folder.\n"
        "Expected a folder, default, quick, lead, textrank, phrases, "
        "or hf:OWNER/NAME to download a model.",
        kind="bad_model",
    )


def _prose(abstract: object, number: int) -> list[str]:
    if abstract is None or (isinstance(abstract, float) and abstract != abstract):  # pandas' NaN
        return []
    if not isinstance(abstract, str):
        raise TypeError(f"Abstract {number}: expected text, found {type(abstract).__name__}.")
    check_length(abstract, ABSTRACT_CHARACTERS, f"Abstract {number}")
    return prose_sentences(mend_words(abstract))


def _check_range(value: int, highest: int, what: str) -> None:
    if not 1 <= value <= highest:
        raise InputError(f"Expected {what} from 1 to {highest}, found {value}.")
