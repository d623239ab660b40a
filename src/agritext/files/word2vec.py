"""word2vec's text format."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from agritext.files.atomic import atomic_file


def write_word2vec(
    path: Path, words: Sequence[str], vectors: Iterable[Sequence[float]], dimensions: int
) -> None:
    """A space separates the fields, so one inside a word is written as `_`."""
    numbers = " %.6g" * dimensions + "\n"
    with atomic_file(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{len(words)} {dimensions}\n")
        for word, vector in zip(words, vectors, strict=True):
            file.write(word.replace(" ", "_") + numbers % tuple(vector))
