"""A process for slow work, which then holds neither the event loop nor the interpreter's lock."""

import asyncio
import logging
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from agritext.errors import InputError
from agritext.web.priority import lower_priority
from agritext.web.refusals import UNEXPECTED, Refusal
from agritext.web.tasks.process import Crashed, Done, Logged, Note, Progress, Refused, run_tasks

logger = logging.getLogger(__name__)

Result = TypeVar("Result")
Listener = Callable[[Note | Progress], None]

_DIED = "The work was stopped by the system, perhaps for lack of memory."


class Worker:
    """Runs one task at a time. It starts on demand, and again after a crash or a cancellation."""

    def __init__(self, idle_seconds: float = 120, stays: bool = False) -> None:
        """After `idle_seconds` without a task the process ends, and gives its memory back.

        One that `stays` ends only if it has given way, so that the next has full priority again.
        """
        self._idle_seconds, self._stays = idle_seconds, stays
        self._has_given_way = False
        self._turn = asyncio.Lock()
        self._thread = ThreadPoolExecutor(1)  # waits on the pipe
        self._running: tuple[BaseProcess, Connection] | None = None
        self._retirement: asyncio.TimerHandle | None = None

    async def run(self, task: Callable[[], Result], listener: Listener | None = None) -> Result:
        """`listener` is called on another thread."""
        loop = asyncio.get_running_loop()
        async with self._turn:
            if self._retirement:
                self._retirement.cancel()
            try:
                pipe = self._pipe()
                end = await loop.run_in_executor(self._thread, _exchange, pipe, task, listener)
            except asyncio.CancelledError:
                await self.stop()
                raise
            except (EOFError, OSError):
                if self._running:  # or it was stopped on purpose
                    logger.error("A worker process ended in the middle of its work.")
                await self.stop()
                raise Refusal(500, _DIED) from None
            if self._has_given_way or not self._stays:
                self._retirement = loop.call_later(self._idle_seconds, self.stop)
        if isinstance(end, Refused):
            raise InputError(end.message)
        if isinstance(end, Crashed):
            logger.error("A task failed:\n%s", end.traceback)
            raise Refusal(500, UNEXPECTED)
        return end.result

    def give_way(self) -> None:
        """Lower its priority if it is at work. Not sooner, or any busy program could starve it."""
        if self._has_given_way or not (self._turn.locked() and self._running):
            return
        if process_id := self._running[0].pid:
            self._has_given_way = True
            lower_priority(process_id)

    def stop(self) -> asyncio.Future[None]:
        """Kill the process now. The future is done once it has let go of its files."""
        running, self._running = self._running, None
        if running:
            running[0].kill()

        def bury() -> None:
            if running:
                running[0].join()
                running[1].close()

        return asyncio.get_running_loop().run_in_executor(self._thread, bury)

    def _pipe(self) -> Connection:
        if self._running is None or not self._running[0].is_alive():
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=run_tasks, args=(theirs,))
            with theirs:
                process.start()
            self._running, self._has_given_way = (process, ours), False
        return self._running[1]


def _exchange(
    pipe: Connection, task: Callable[[], Any], listener: Listener | None
) -> Done | Refused | Crashed:
    pipe.send(task)
    while not isinstance(message := pipe.recv(), Done | Refused | Crashed):
        if isinstance(message, Logged):
            logger.log(message.level, "%s", message.text)
        elif listener:
            listener(message)
    return message
