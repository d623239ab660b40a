"""Options that the question commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Data = Annotated[list[str], Argument(help="Tables of questions with labels and, if any, answers.")]
ModelFolder = Annotated[Path, Argument(help="A folder that `questions train` wrote.")]
Texts = Annotated[list[str] | None, Argument(help="Questions.")]
Input = Annotated[
    Path | None,
    Option("--input", "-i", help="A table of questions, or one a line; - is standard input."),
]
Top = Annotated[int, Option(min=1, help="How many to give for each question.")]
TextColumn = Annotated[str | None, Option(help="The column of questions.")]
AnswerColumn = Annotated[str | None, Option(help="The column of answers.")]
LabelColumn = Annotated[str | None, Option(help="The column of labels.")]
Synonyms = Annotated[
    Path | None, Option(help="A thesaurus: Cilin, AGROVOC's table, or one group a line.")
]
Terms = Annotated[Path | None, Option(help="Terms to keep whole, one a line.")]
Epochs = Annotated[int | None, Option(min=1, help="Passes over the rows, instead of the preset's.")]
