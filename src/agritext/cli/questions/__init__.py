"""`agritext questions`."""

import typer

app = typer.Typer(no_args_is_help=True, help="Learn categories, route questions, find answers.")
