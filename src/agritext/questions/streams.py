"""Tables of new questions, passed through a model a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from typing import Any

from agritext.files.cells import Row
from agritext.files.reading import Table
from agritext.files.writing import added_columns
from agritext.questions.examples import LABEL, PREDICTED_LABEL, QUESTION, question_in
from agritext.runtime.progress import progress

Result = dict[str, Any]

_ROWS_AT_ONCE = 16_000


def table_of(texts: Sequence[str]) -> Table:
    rows = (
        Row(number, [text.encode(errors="replace").decode()])
        for number, text in enumerate(texts, 1)
    )
    return Table("the command line", [QUESTION.role], {QUESTION.role: 0}, rows)


def results_for(
    table: Table, work: Callable[[list[str]], list[Result]], show_progress: bool
) -> Iterator[tuple[Row, Result]]:
    with progress("Reading questions", None) if show_progress else nullcontext():
        while rows := list(islice(table.rows, _ROWS_AT_ONCE)):
            yield from zip(rows, work([question_in(table, row) for row in rows]), strict=True)


def prediction_header(header: Sequence[str]) -> list[str]:
    """The input's columns and the added ones, named so that the file trains directly."""
    label = PREDICTED_LABEL if LABEL.matches(header) else LABEL.role
    return [*header, *added_columns(header, [label, "score", "unsure", "runners_up"])]


def prediction_cells(row: Row, result: Result) -> list[Any]:
    runners_up = "; ".join([f"{each['label']} ({each['score']:.2f})" for each in result["top"][1:]])
    return [*row.cells, result["label"], result["score"], result["unsure"], runners_up]


MATCH_FIELDS = ("question", "answer", "label", "score", "source", "row", "date", "place")


def match_header(header: Sequence[str]) -> list[str]:
    return [*header, *added_columns(header, [f"match_{field}" for field in MATCH_FIELDS])]


def match_cells(row: Row, result: Result) -> list[list[Any]]:
    """A row for each match, or one with blanks if there is none."""
    return [[*row.cells, *map(match.get, MATCH_FIELDS)] for match in result["matches"] or [{}]]
