"""`agritext papers titles`."""

import logging
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from agritext.cli.options import DeviceOption, Encoding, Json, Output, Sheet, Threads
from agritext.cli.output import print_json_lines, print_table
from agritext.cli.papers.options import (
    FILES_HELP,
    MODEL_HELP,
    AbstractColumn,
    Beam,
    IdColumn,
    TitleColumn,
)

logger = logging.getLogger(__name__)


def titles(
    files: Annotated[list[str] | None, Argument(help=FILES_HELP)] = None,
    text: Annotated[list[str] | None, Option(help="An abstract. Repeat it for several.")] = None,
    model: Annotated[str, Option(help=MODEL_HELP)] = "default",
    candidates: Annotated[int, Option(min=1, max=20, help="Titles for each abstract.")] = 1,
    beam: Beam = 4,
    output: Output = None,
    as_json: Json = False,
    abstract_column: AbstractColumn = None,
    title_column: TitleColumn = None,
    id_column: IdColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    threads: Threads = None,
    device: DeviceOption = "auto",
) -> None:
    """Write a title for each abstract."""
    from agritext.files.paths import refuse_overwriting_input
    from agritext.files.writing import check_table_ending
    from agritext.papers.reading import (
        TableOptions,
        input_files,
        read_paper_tables,
        table_of_abstracts,
    )
    from agritext.papers.results import title_record, write_titles
    from agritext.papers.titles.writer import TitleWriter

    if not files and not text:
        raise BadParameter("Name a file of abstracts, or give one with --text.")
    paths = input_files(files or [])
    if output:
        check_table_ending(output)
        refuse_overwriting_input(output, paths)
    options = TableOptions(abstract_column, title_column, id_column, sheet, encoding)
    tables = read_paper_tables(files or [], options)
    tables += [table_of_abstracts(text)] if text else []
    papers = [paper for table in tables for paper in table.papers]
    if not any(paper.abstract for paper in papers):
        logger.warning("None of the %d records has an abstract.", len(papers))

    writer = TitleWriter.load(model, threads=threads, device=device, beam=beam)
    suggestions = writer.suggest([paper.abstract for paper in papers], candidates)

    records = map(title_record, papers, suggestions)
    if output:
        write_titles(output, tables, suggestions, candidates)
        logger.info("Wrote %d records to %s.", len(papers), output)
    if as_json:
        print_json_lines(records)
    elif not output:
        print_table(["id", "generated"], _rows(records))


def _rows(records: Iterable[dict[str, Any]]) -> Iterator[list[str]]:
    for record in records:
        best, *others = record["candidates"] or [None]
        if best is None:
            best = f"[{record['note']}]"
        elif record["note"]:
            best += f" [{record['method']}: {record['note']}]"
        yield [record["id"], best]
        yield from (["", other] for other in others)
