"""What `predict` and `ask` share: questions in, and results to a file or standard output."""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from typer import BadParameter

from agritext.cli.output import print_json_lines
from agritext.files.cells import Row
from agritext.files.paths import expand_paths, refuse_overwriting_input
from agritext.files.reading import Table
from agritext.files.writing import write_table
from agritext.questions.examples import QUESTION, Layout
from agritext.questions.streams import Result, table_of

logger = logging.getLogger(__name__)


def open_questions(
    texts: list[str] | None, source: Path | None, output: Path | None, layout: Layout
) -> Table:
    if bool(texts) == (source is not None):
        raise BadParameter("Give either questions, or a file of them with -i.")
    if source is None:
        return table_of(texts or [])
    paths = expand_paths([source])
    if len(paths) > 1:
        raise BadParameter(f"-i takes one file, and {source} matches {len(paths)}.")
    refuse_overwriting_input(output, paths)
    return layout.open(paths[0], QUESTION)


def write_results(
    output: Path,
    header: list[str],
    results: Iterable[tuple[Row, Result]],
    to_rows: Callable[[Row, Result], list[list[Any]]],
    as_json: bool,
) -> None:
    def rows() -> Iterator[list[Any]]:
        for row, result in results:
            if as_json:
                print_json_lines([result])
            yield from to_rows(row, result)

    write_table(output, header, rows())
    logger.info("Wrote %s.", output)
