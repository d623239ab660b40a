"""Written titles as records for programs, and as tables that keep the input's columns."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agritext.files.writing import added_columns, write_table
from agritext.papers.reading import PaperTable
from agritext.papers.record import Paper
from agritext.papers.titles.method import Suggestion


def title_record(paper: Paper, suggestion: Suggestion) -> dict[str, Any]:
    return {
        "id": paper.id,
        "title": paper.title,
        "generated": suggestion.generated,
        "candidates": list(suggestion.candidates),
        "method": suggestion.method,
        "note": suggestion.note,
    }


def write_titles(
    path: Path, tables: Sequence[PaperTable], suggestions: Sequence[Suggestion], candidates: int
) -> None:
    """Write every column of `tables`, then the titles. Several tables join by column name."""
    columns = list(dict.fromkeys(column for table in tables for column in _columns(table)))
    header = [name for name, _ in columns]
    fields = [] if all(table.has_ids for table in tables) else ["id"]
    fields += ["generated", *(["candidates"] if candidates > 1 else []), "method", "note"]

    inputs = (
        (dict(zip(_columns(table), cells, strict=True)), paper)
        for table in tables
        for cells, paper in zip(table.rows, table.papers, strict=True)
    )
    rows = (
        [*map(cells.get, columns), *map(title_record(paper, suggestion).get, fields)]
        for (cells, paper), suggestion in zip(inputs, suggestions, strict=True)
    )
    write_table(path, header + added_columns(header, fields), rows)


def _columns(table: PaperTable) -> list[tuple[str, int]]:
    """Each name with its count so far, which keeps two columns of one name apart."""
    counts: Counter[str] = Counter()
    columns = []
    for name in table.header:
        counts[name] += 1
        columns.append((name, counts[name]))
    return columns
