"""The data and the stopwatch that the question benchmarks share."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

from agritext.questions.examples import Examples, read_examples


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("--data", type=Path, default=Path("../shared/data"))
    return made


def is_chinese(name: str) -> bool:
    return name.startswith("zh")


def split_path(data: Path, name: str, split: str) -> Path:
    return next((data / "questions" / name).glob(f"{split}.csv*"))


def read_split(data: Path, name: str, split: str) -> Examples:
    return read_examples([split_path(data, name, split)])


def thesaurus_path(data: Path, name: str) -> Path:
    return data / "lexicons" / ("cilin-extended.gbk.txt" if is_chinese(name) else "agrovoc-en.tsv")


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The quickest of `repeats` runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
