"""The presets of `papers train`."""

from dataclasses import dataclass, replace
from typing import Literal

from agritext.errors import InputError, Option
from agritext.papers.titles.lstm.settings import LstmSettings
from agritext.runtime.extras import require

DEFAULT_MINUTES = 60


@dataclass(frozen=True)
class Pretrained:
    base: str = "google/flan-t5-base"
    # A step costs in proportion to its tokens, and more records teach more than longer ones.
    training_tokens: int = 176
    abstract_tokens: int = 500
    length_penalty: float = 1.25
    # The loss's weight for a title's word that the source lacks, which teaches a model to invent.
    unread_weight: float = 0.2


@dataclass(frozen=True)
class Settings:
    preset: str
    network: Pretrained | LstmSettings
    optimizer: Literal["adam", "sgd"]
    rate: float
    batch_size: int
    gradient_norm: float
    epochs: int
    # To the size of each matrix's weights, which is ten times greater in T5 than in BART.
    is_rate_relative: bool = False
    patience: int | None = 3  # validations in a row with no new best
    is_chinese_only: bool = False
    published_filter: bool = False
    validation_share: float = 0.1
    test_share: float = 0
    most_held_out: int | None = 500  # None: the whole share, as published
    most_validated: int = 500


@dataclass(frozen=True)
class Budget:
    """With `steps`, the learning rate ignores the clock, so the same seed gives the same model."""

    minutes: float | None
    steps: int | None


_COPYING = LstmSettings(
    vocabulary=20_000,
    fewest_uses=3,
    written_words=3000,
    opening_sentences=None,
    source_tokens=160,
    layers=1,
    encoder_width=128,
    attention_width=64,
    output_width=128,
    dropout=0.2,
    copies=True,
    softmax_samples=None,
    fewest_title_tokens=8,
    most_title_tokens=40,
)
_PRESETS = (
    Settings(
        "finetune",
        Pretrained(),
        optimizer="adam",
        rate=1.5e-3,
        is_rate_relative=True,
        batch_size=16,
        gradient_norm=1,
        epochs=4,
        most_held_out=96,
    ),
    Settings(
        "chinese",
        replace(
            _COPYING,
            base="google-bert/bert-base-chinese",
            vocabulary=6000,
            written_words=400,
            source_tokens=180,
            dropout=0.25,
            fewest_title_tokens=6,
            ranks_by_agreement=True,
        ),
        optimizer="adam",
        rate=2.5e-3,
        batch_size=16,
        gradient_norm=2,
        epochs=8,
        patience=None,  # its loss only settles as the rate falls
        is_chinese_only=True,
        most_held_out=200,
    ),
    Settings(
        "lstm",
        _COPYING,
        optimizer="adam",
        rate=3e-3,
        batch_size=32,
        gradient_norm=2,
        epochs=15,
    ),
    Settings(
        "paper",
        LstmSettings(),
        optimizer="sgd",
        rate=0.15,
        batch_size=4,
        gradient_norm=2,
        epochs=12,  # the paper's 130,500 steps, on its 43,727 training records
        patience=None,
        published_filter=True,
        validation_share=0.15,
        test_share=0.05,
        most_held_out=None,
    ),
)
PRESETS = {settings.preset: settings for settings in _PRESETS}


def choose_settings(preset: str, base: str | None = None) -> Settings:
    if preset not in PRESETS:
        raise InputError(
            f"Expected the preset {', '.join(PRESETS)}, found {preset}.",
            field="preset",
            choices=PRESETS,
        )
    settings = PRESETS[preset]
    if base is None:
        return settings
    if not settings.network.base:
        raise InputError(
            f"The {preset} preset starts from nothing. ",
            Option("base"),
            " is for finetune and chinese.",
        )
    return replace(settings, network=replace(settings.network, base=base))


def require_libraries(settings: Settings) -> None:
    pretrained = ["transformers"] if settings.network.base else []
    require("Training a title model", "torch", *pretrained, "tensorboard")
