"""Progress bars on standard error, only on a terminal."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

_screen = threading.Lock()


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yield `advance(amount)`.

    Once the block has ended, `advance` raises. That is what stops other threads after Ctrl+C.
    """
    ended = threading.Event()
    with _bar(description, total) as draw:

        def advance(amount: float) -> None:
            if ended.is_set():
                raise CancelledError
            draw(amount)

        try:
            yield advance
        finally:
            ended.set()


@contextmanager
def _bar(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Only the outermost bar is drawn."""
    if not sys.stderr.isatty() or not _screen.acquire(blocking=False):
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    try:
        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(escape(description), total=total)
            yield lambda amount: bar.advance(task, amount)
    finally:
        _screen.release()
