"""Pass any number of texts through a model in flat memory, here or on Ray, and resumably.

The batches depend on the input alone, so a run gives the same results wherever they were
computed, and however often it was killed.
"""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

import orjson

from agritext import __version__
from agritext.files.journal import Journal, journal_for
from agritext.runtime.machine import Device
from agritext.runtime.progress import Advance, ignore, progress

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = dict[str, Any]
Batches = dict[bytes, list[Any]]
"""Lists of texts, or of their results, by key."""

_BATCHES_A_THREAD = 32  # read ahead, so that threads seldom wait for each other


@dataclass(frozen=True)
class Worker:
    """A loaded model."""

    work: Callable[[list[Any]], list[Result]]
    batch_size: int  # a few seconds' work at most, as a kill loses the batches in hand
    identity: str = ""  # changes whenever the results would
    threads: int = 1  # how many batches to work on at once


class Task(Protocol):
    """What a process on any machine needs to load the model."""

    @property
    def device(self) -> Device: ...

    def load(self, threads: int | None) -> Worker: ...


class Place(NamedTuple):
    """Where batches are computed, and how many to hand over at a time."""

    compute: Callable[[Batches], Iterator[tuple[bytes, list[Result]]]]
    window: int


class Job(NamedTuple):
    results: Callable[..., Iterator[tuple[Any, Result]]]  # of items, and how to get one's text
    draft: Path | None  # where to write the output


def results_for(
    items: Iterable[Item],
    text_of: Callable[[Item], str | None],
    worker: Worker,
    place: Place | None = None,
    journal: Journal | None = None,
    advance: Advance = ignore,
) -> Iterator[tuple[Item, Result]]:
    """Each item with its result, in order."""
    compute, window = place or _here(worker)
    if journal:
        logger.info("Going on from the %d batches that an earlier run finished.", len(journal))
    remaining = iter(items)
    batches = iter(lambda: list(islice(remaining, worker.batch_size)), [])
    while taken := list(islice(batches, window)):
        texts = [list(map(text_of, batch)) for batch in taken]
        keys = [batch_key(worker, batch) for batch in texts]
        results = {} if journal is None else _recall(journal, keys)
        missing = {key: batch for key, batch in zip(keys, texts, strict=True) if key not in results}
        for key, computed in compute(missing) if missing else ():
            results[key] = computed
            if journal is not None:
                journal.put(key, orjson.dumps(computed))
            advance(len(computed))
        advance(sum(map(len, texts)) - sum(map(len, missing.values())))
        for key, batch in zip(keys, taken, strict=True):
            yield from zip(batch, results[key], strict=True)


@contextmanager
def open_job(
    task: Task, output: Path | None, ray: str | None, threads: int | None, total: int | None = None
) -> Iterator[Job]:
    """Work here, or on the Ray cluster at the address `ray`. With `output`, a kill loses little."""
    worker = task.load(threads if ray is None else 1)
    with ExitStack() as stack:
        journal = stack.enter_context(journal_for(output)) if output else None
        place = _here(worker)
        if ray is not None:
            from agritext.runtime.cluster import on_ray

            place = stack.enter_context(on_ray(task, worker.batch_size, ray, threads))
        advance = stack.enter_context(progress("Working", total)) if output or total else ignore
        run = partial(results_for, worker=worker, place=place, journal=journal, advance=advance)
        yield Job(run, None if journal is None else journal.draft)


def _here(worker: Worker) -> Place:
    def side_by_side(batches: Batches) -> Iterator[tuple[bytes, list[Result]]]:
        pool = ThreadPoolExecutor(worker.threads)
        try:
            keys = {pool.submit(worker.work, texts): key for key, texts in batches.items()}
            yield from ((keys[done], done.result()) for done in as_completed(keys))
        finally:
            pool.shutdown(cancel_futures=True)

    if worker.threads > 1:
        return Place(side_by_side, worker.threads * _BATCHES_A_THREAD)
    return Place(lambda batches: ((key, worker.work(texts)) for key, texts in batches.items()), 1)


def batch_key(worker: Worker, texts: list[str | None]) -> bytes:
    return hashlib.sha256(orjson.dumps([__version__, worker.identity, texts])).digest()


def _recall(journal: Journal, keys: list[bytes]) -> Batches:
    return {key: orjson.loads(stored) for key in keys if (stored := journal.get(key))}
