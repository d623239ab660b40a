"""A job's batches on Ray Data, with one model in each actor."""

import logging
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, TextIO, cast

import orjson

from agritext.errors import InputError
from agritext.runtime.jobs import Batches, Place, Result, Task
from agritext.runtime.machine import thread_count

# Ray Data reads no stream from the driver, so it gets the input in windows. Actors start anew
# for each, which is why they are large.
_WINDOW_TEXTS, _MOST_WINDOW_BATCHES = 320_000, 10_000


class ModelActor:
    def __init__(self, task: Task, working_folder: Path) -> None:
        if working_folder.is_dir():  # so that a model's relative path means what it did
            os.chdir(working_folder)
        self._work = task.load(threads=1).work

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        return {"key": row["key"], "results": orjson.dumps(self._work(orjson.loads(row["texts"])))}


@contextmanager
def on_ray(task: Task, batch_size: int, address: str, threads: int | None) -> Iterator[Place]:
    ray = _connect(address, threads)
    resources = ray.cluster_resources()
    on_gpus = task.device != "cpu" and resources.get("GPU", 0) >= 1
    actors = threads or int(resources.get("GPU" if on_gpus else "CPU", 1))

    def compute(batches: Batches) -> Iterator[tuple[bytes, list[Result]]]:
        rows = [{"key": key.hex(), "texts": orjson.dumps(texts)} for key, texts in batches.items()]
        dataset = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
            ModelActor,
            fn_constructor_args=[task, Path.cwd()],
            compute=ray.data.ActorPoolStrategy(
                min_size=1, initial_size=min(actors, len(rows)), max_size=actors
            ),
            num_cpus=1,
            num_gpus=int(on_gpus),
        )
        try:
            # A block at a time and none ahead, so that each result reaches the journal at once.
            for block in dataset.iter_batches(batch_size=None, prefetch_batches=0):
                for key, results in zip(block["key"], block["results"], strict=True):
                    yield bytes.fromhex(key), orjson.loads(results)
        except ray.exceptions.RayError as error:
            raise InputError(
                f"A Ray worker failed: {str(error).strip().splitlines()[-1]}\n"
                "Each machine needs agritext, and the model at the same path."
            ) from None

    try:
        with redirect_stdout(cast(TextIO, _ResultsOnly())):
            yield Place(compute, min(_WINDOW_TEXTS // batch_size, _MOST_WINDOW_BATCHES))
    finally:
        with redirect_stdout(sys.stderr):
            ray.shutdown()


class _ResultsOnly:
    """Standard output for this thread alone. Ray's threads tell of lost workers there."""

    def __init__(self) -> None:
        self._thread, self._stdout = threading.current_thread(), sys.stdout

    def __getattr__(self, name: str) -> Any:
        is_own = threading.current_thread() is self._thread
        return getattr(self._stdout if is_own else sys.stderr, name)


def _connect(address: str, threads: int | None) -> Any:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    options: dict[str, Any] = {}
    if address == "local":
        # Otherwise Ray takes work from anyone on the network.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        options = {"num_cpus": thread_count(threads), "include_dashboard": False}
    try:
        import ray.data
    except ImportError:
        raise InputError('--ray needs Ray. Install it with: pip install "agritext[ray]"') from None
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR, **options)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise InputError(f"Expected a Ray cluster at {address}, or --ray local ({error})") from None
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    return ray
