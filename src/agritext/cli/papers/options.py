"""Options that the `papers` commands share."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from agritext.cli.options import Encoding, Sheet, option_group

if TYPE_CHECKING:
    from agritext.papers.reading import TableOptions

FILES_HELP = "Reference exports, tables of abstracts, or folders of them; - is standard input."
MODEL_HELP = "lead, textrank, default (flan-t5-base), a model's folder, or hf:OWNER/NAME."

Beam = Annotated[int, Option(min=1, max=40, help="Beam width; 1 is greedy decoding.")]
AbstractColumn = Annotated[
    str | None, Option("--abstract-column", "--text-column", help="The column of abstracts.")
]
TitleColumn = Annotated[str | None, Option(help="The column of the papers' own titles.")]
IdColumn = Annotated[str | None, Option(help="The column of ids.")]


def _table_options(
    abstract_column: AbstractColumn = None,
    title_column: TitleColumn = None,
    id_column: IdColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> "TableOptions":
    from agritext.papers.reading import TableOptions

    return TableOptions(abstract_column, title_column, id_column, sheet, encoding)


with_table_options = option_group("reading", _table_options)
