"""`agritext papers titles`."""

import logging
from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option

from agritext.cli.options import DeviceOption, Json, Output, Ray, Threads
from agritext.cli.output import counted, echoed, print_json_lines, print_table
from agritext.cli.papers.options import FILES_HELP, MODEL_HELP, Beam, with_table_options

if TYPE_CHECKING:
    from agritext.papers.reading import TableOptions

logger = logging.getLogger(__name__)


@with_table_options
def titles(
    files: Annotated[list[str] | None, Argument(help=FILES_HELP)] = None,
    text: Annotated[list[str] | None, Option(help="An abstract. Repeat it for several.")] = None,
    model: Annotated[str, Option(help=MODEL_HELP)] = "default",
    candidates: Annotated[int, Option(min=1, max=20, help="Titles for each abstract.")] = 1,
    beam: Beam = 4,
    output: Output = None,
    as_json: Json = False,
    threads: Threads = None,
    device: DeviceOption = "auto",
    ray: Ray = None,
    *,
    reading: "TableOptions",
) -> None:
    """Write a title for each abstract."""
    from agritext.files.paths import refuse_overwriting_input
    from agritext.files.writing import check_room, check_table_ending, write_table
    from agritext.papers.reading import input_files, read_paper_tables, table_of_abstracts
    from agritext.papers.titles.results import JoinedTables, paper_fields
    from agritext.papers.titles.stored import check_model
    from agritext.papers.titles.task import TitleTask
    from agritext.runtime.runs import open_run
    from agritext.text.languages import language_of

    if not files and not text:
        raise BadParameter("Name a file of abstracts, or give one with --text.")
    check_model(model)
    if output:
        check_table_ending(output)
        refuse_overwriting_input(output, input_files(files or []))
    tables = read_paper_tables(files or [], reading)
    tables += [table_of_abstracts(text)] if text else []
    total, joined = sum(table.size for table in tables), JoinedTables(tables, candidates)
    if output:
        check_room(output, total)
    if not any(table.has_abstracts for table in tables):
        logger.warning("None of the %d records has an abstract.", total)

    abstracts = (paper.abstract for paper, _ in joined.records() if paper.abstract)
    if model in ("default", "quick") and all(language_of(a) == "Chinese" for a in abstracts):
        model = "phrases"  # the same titles, with no download

    with open_run(TitleTask(model, beam, candidates, device), output, ray, threads, total) as run:
        results = run.results(joined.records(), lambda record: record[0].abstract)
        titled = ((cells, paper_fields(paper) | result) for (paper, cells), result in results)
        if run.draft:
            write_table(run.draft, joined.header, starmap(joined.row, echoed(titled, as_json)))
        elif as_json:
            print_json_lines(record for _, record in titled)
        else:
            print_table(["id", "generated"], _rows(record for _, record in titled))
    if output:
        logger.info("Wrote %s to %s.", counted(total, "record"), output)


def _rows(records: Iterable[dict[str, Any]]) -> Iterator[list[str]]:
    for record in records:
        best, *others = record["candidates"] or [None]
        if best is None:
            best = f"[{record['note']}]"
        elif record["note"]:
            best += f" [{record['method']}: {record['note']}]"
        yield [record["id"], best]
        yield from (["", other] for other in others)
