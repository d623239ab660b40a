"""How many threads, and which device."""

import os
from typing import Literal

from agritext.errors import InputError

Device = Literal["auto", "cpu", "cuda"]


def thread_count(threads: int | None) -> int:
    """`threads`, or by default every core that this process may use."""
    if threads is None:
        usable = getattr(os, "sched_getaffinity", None)
        return len(usable(0)) if usable else os.cpu_count() or 1
    if threads < 1:
        raise InputError(f"Expected at least one thread, found {threads}.")
    return threads


def choose_device(device: Device, has_gpu: bool) -> Literal["cpu", "cuda"]:
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"Expected the device auto, cpu or cuda, found {device}.")
    if device == "cuda" and not has_gpu:
        raise InputError("No CUDA device was found. Use --device cpu.")
    return "cuda" if has_gpu and device != "cpu" else "cpu"
