"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from agritext.runtime.machine import Device

Threads = Annotated[int | None, Option(min=1, help="Threads to use.", show_default="all cores")]
DeviceOption = Annotated[Device, Option("--device", help="Where pretrained models run.")]
Json = Annotated[bool, Option("--json", help="Print JSON Lines instead of a table.")]
Output = Annotated[
    Path | None,
    Option("--output", "-o", help="Write a .csv, .tsv, .xlsx, .jsonl or .parquet file."),
]
Sheet = Annotated[str | None, Option(help="The sheet to read, in a workbook with several.")]
Encoding = Annotated[str | None, Option(help="The file's encoding.", show_default="detected")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="The same seed gives the same result.")]
Ray = Annotated[
    str | None,
    Option(metavar="ADDRESS|local", help="Run on this Ray cluster. Needs agritext\\[ray]."),
]
