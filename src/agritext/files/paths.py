"""Paths as users type them."""

import glob
from collections.abc import Iterable
from pathlib import Path

from agritext.errors import InputError

STANDARD_INPUT = "-"


def expand_paths(patterns: Iterable[str | Path]) -> list[Path]:
    """Expand wildcards, which Windows shells leave to the program."""
    paths: list[Path] = []
    for pattern in map(str, patterns):
        if pattern == STANDARD_INPUT or Path(pattern).exists():
            paths.append(Path(pattern))
        elif matches := sorted(glob.glob(pattern)):  # noqa: PTH207 (Path.glob takes no absolute pattern)
            paths.extend(map(Path, matches))
        else:
            raise InputError(f"{pattern}: no such file.")
    return paths


def refuse_overwriting_input(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is one of the inputs, or a folder that holds one."""
    if output is None or not output.exists():
        return
    for path in inputs:
        if path is None or not path.exists():
            continue
        if path.samefile(output) or output.resolve() in path.resolve().parents:
            raise InputError(
                f"Writing {output} would destroy the input {path}. Choose another output."
            )
