"""Options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from agritext.runtime.machine import Device

Command = Callable[..., None]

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


def option_group(name: str, build: Callable[..., Any]) -> Callable[[Command], Command]:
    """Give a command `build`'s options in place of its parameter `name`, which gets the result."""
    group = inspect.signature(build).parameters

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_group(**options: Any) -> None:
            built = build(**{option: options.pop(option) for option in group})
            command(**options, **{name: built})

        own = inspect.signature(command).parameters
        parameters = [p for p in own.values() if p.name != name] + list(group.values())
        with_group.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_group.__annotations__ = {p.name: p.annotation for p in parameters}
        return with_group

    return decorate
