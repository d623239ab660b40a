"""`agritext serve`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from agritext.cli.options import DeviceOption, Threads
from agritext.cli.papers.options import MODEL_HELP

logger = logging.getLogger(__name__)


def serve(
    questions: Annotated[
        Path | None,
        Option(help="A folder that `questions train` wrote.", show_default="the demo's model"),
    ] = None,
    titles: Annotated[str, Option(help=MODEL_HELP)] = "default",
    host: Annotated[
        str, Option(help="0.0.0.0 lets other machines in, with a token.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    token: Annotated[
        str | None,
        Option(envvar="AGRITEXT_TOKEN", help="What callers must send. Made for you if needed."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Another name that callers use, such as a proxy's."),
    ] = None,
    questions_first: Annotated[
        bool, Option(help="Lower the priority of titles and jobs when a question arrives.")
    ] = True,
    threads: Threads = None,
    device: DeviceOption = "auto",
) -> None:
    """Serve a page for people, and an HTTP API for programs."""
    from agritext.web.access import Access, as_host
    from agritext.web.server import bind, run
    from agritext.web.service import Setup

    with bind(host, port) as listener:
        address, port = listener.getsockname()[:2]
        access = Access.of(host, address, allow_host or [], token)
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, host)
        url = f"http://{as_host(shown)}:{port}/"

        def announce() -> None:
            if access.token and not token:
                print(f"Token: {access.token}\nServing on {url}#token={access.token}", flush=True)
            else:
                print(f"Serving on {url}", flush=True)
            logger.info("Ctrl+C stops the service.")

        if questions is None:
            logger.info("Learning the demo's question model. --questions MODEL serves your own.")
        run(listener, access, Setup(questions, titles, threads, device, questions_first), announce)
