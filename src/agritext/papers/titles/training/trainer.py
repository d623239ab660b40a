"""`train_titles`, which checks its arguments before PyTorch is imported."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agritext.errors import InputError
from agritext.files.model_folder import check_replaceable
from agritext.papers.record import Paper
from agritext.papers.titles.training.settings import (
    DEFAULT_MINUTES,
    Budget,
    Settings,
    choose_settings,
    require_libraries,
)
from agritext.runtime.machine import Device
from agritext.text.languages import language_shares

logger = logging.getLogger(__name__)

_LANGUAGE_SAMPLE = 500


def train_titles(
    papers: Sequence[Paper],
    output: str | Path,
    preset: str | Settings = "finetune",
    *,
    base: str | None = None,
    max_minutes: float | None = None,
    max_steps: int | None = None,
    seed: int = 0,
    resume: bool = False,
    threads: int | None = None,
    device: Device = "auto",
) -> dict[str, Any]:
    """Write a title model to the folder `output`, and return the facts of its training."""
    if preset == "finetune" and base is None and _is_mostly_chinese(papers):
        logger.info("The papers are in Chinese, so the chinese preset is used.")
        preset = "chinese"
    settings = choose_settings(preset, base) if isinstance(preset, str) else preset
    require_libraries(settings)
    budget = _budget(max_minutes, max_steps)
    check_replaceable(Path(output))

    from agritext.papers.titles.training.fitting import fit_model

    return fit_model(papers, Path(output), settings, budget, seed, resume, threads, device)


def _is_mostly_chinese(papers: Sequence[Paper]) -> bool:
    abstracts = [paper.abstract for paper in papers if paper.title and paper.abstract]
    sample = abstracts[:: 1 + len(abstracts) // _LANGUAGE_SAMPLE]
    return language_shares(sample)["Chinese"] > 0.5


def _budget(minutes: float | None, steps: int | None) -> Budget:
    for name, limit in (("minutes", minutes), ("steps", steps)):
        if limit is not None and not limit > 0:
            raise InputError(
                f"Expected a number of {name} above 0, found {limit}.", field=f"max_{name}"
            )
    return Budget(minutes or (None if steps else DEFAULT_MINUTES), steps)
