"""Options that the `papers` commands share."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from agritext.cli.options import Encoding, Sheet, option_group

if TYPE_CHECKING:
    from agritext.papers.reading import TableOptions

FILES_HELP = "Reference exports, tables, or folders or ZIP files of them; - is standard input."
MODEL_HELP = "default, quick, phrases (Chinese), lead, textrank, a folder or hf:OWNER/NAME."

Beam = Annotated[int, Option(min=1, max=40, help="Beam width; 1 is greedy decoding.")]
AbstractColumn = Annotated[
    str | None, Option("--abstract-column", "--text-column", help="The column of abstracts.")
]
TitleColumn = Annotated[str | None, Option(help="The column of the papers' own titles.")]
IdColumn = Annotated[str | None, Option(help="The column of ids.")]
YearColumn = Annotated[str | None, Option(help="The column of years or dates.")]
AuthorsColumn = Annotated[str | None, Option(help="The column of authors.")]
DoiColumn = Annotated[str | None, Option(help="The column of DOIs.")]
JournalColumn = Annotated[str | None, Option(help="The column of journals.")]
KeywordsColumn = Annotated[str | None, Option(help="The column of keywords.")]


def _table_options(
    abstract_column: AbstractColumn = None,
    title_column: TitleColumn = None,
    id_column: IdColumn = None,
    year_column: YearColumn = None,
    authors_column: AuthorsColumn = None,
    doi_column: DoiColumn = None,
    journal_column: JournalColumn = None,
    keywords_column: KeywordsColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> "TableOptions":
    from agritext.papers.reading import TableOptions

    columns = abstract_column, title_column, id_column, year_column, authors_column, doi_column
    return TableOptions(*columns, journal_column, keywords_column, sheet, encoding)


with_table_options = option_group("reading", _table_options)
