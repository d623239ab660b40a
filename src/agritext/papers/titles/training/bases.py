"""Load the pretrained model that training starts from."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from agritext.errors import InputError, Option
from agritext.papers.titles.lstm.contexts import MOST_TOKENS
from agritext.runtime.conversion import converted_files, load_model, load_tokenizer
from agritext.runtime.pretrained import ModelUnavailableError, source_folder

# A BERT's top layers serve the task that it was pretrained on, and would only cost time.
_KEPT_LAYER_SHARE = 2 / 3


def load(base: str, model_class: Any) -> tuple[Any, Any]:
    """The tokenizer and the model."""
    try:
        folder = source_folder(base)
    except ModelUnavailableError as error:
        raise error.advising(Option("preset", "lstm"), " needs no download.") from None
    return load_tokenizer(folder), load_model(model_class, folder)


@contextmanager
def suitable(base: str, kinds: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except ValueError as error:
        raise InputError(
            f"{base}: expected a Transformers model such as {kinds} ({error}).", kind="bad_model"
        ) from None


def layers_of(stack: torch.nn.Module) -> torch.nn.ModuleList:
    return next(part for part in stack.modules() if isinstance(part, torch.nn.ModuleList))


def lower_layers(base: str) -> tuple[dict[str, bytes], int]:
    """The CTranslate2 files of a BERT without its top layers, and the width of its vectors."""
    with suitable(base, "bert-base-chinese"):
        tokenizer, model = load(base, transformers.AutoModel)
        if model.config.model_type != "bert":
            raise ValueError(f"it is a {model.config.model_type}")
        if model.config.max_position_embeddings < MOST_TOKENS:
            raise ValueError(f"it reads fewer than {MOST_TOKENS} tokens")
        model.config.num_hidden_layers = round(_KEPT_LAYER_SHARE * model.config.num_hidden_layers)
        del layers_of(model)[model.config.num_hidden_layers :]
        return converted_files(model, tokenizer), model.config.hidden_size
