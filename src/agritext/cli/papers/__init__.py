"""`agritext papers`."""

import typer

from agritext.cli.papers.convert import convert
from agritext.cli.papers.digest import digest
from agritext.cli.papers.evaluate import evaluate
from agritext.cli.papers.titles import titles
from agritext.cli.papers.train import train

app = typer.Typer(no_args_is_help=True, help="Digest and convert reference exports; write titles.")
app.command()(digest)
app.command()(convert)
app.command()(titles)
app.command()(train)
app.command()(evaluate)
