"""`agritext papers`."""

import typer

from agritext.cli.papers.evaluate import evaluate
from agritext.cli.papers.titles import titles

app = typer.Typer(no_args_is_help=True, help="Write titles for abstracts, and score them.")
app.command()(titles)
app.command()(evaluate)
