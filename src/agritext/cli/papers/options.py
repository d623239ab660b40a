"""Options that the `papers` commands share."""

from typing import Annotated

from typer import Option

FILES_HELP = "Reference exports, tables of abstracts, or folders of them; - is standard input."
MODEL_HELP = "lead, textrank, default (flan-t5-base), a model's folder, or hf:OWNER/NAME."

Beam = Annotated[int, Option(min=1, max=40, help="Beam width; 1 is greedy decoding.")]
AbstractColumn = Annotated[
    str | None, Option("--abstract-column", "--text-column", help="The column of abstracts.")
]
TitleColumn = Annotated[str | None, Option(help="The column of the papers' own titles.")]
IdColumn = Annotated[str | None, Option(help="The column of ids.")]
