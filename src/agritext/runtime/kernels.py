"""Loops written once in Python and compiled by numba when there is enough work.

Importing numba and loading its cache takes longer than classifying one question in the
interpreter, so a process interprets its first small calls.
"""

import functools
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

_SMALL_CALL = 1000  # elements of the first argument
_INTERPRETED_IN_ALL = 5000

_interpreted = 0
_unregistered_helpers: list[Callable[..., Any]] = []
_compiling = threading.Lock()


def stop_interpreting() -> None:
    """Compile every later call, so that training rounds the same way in every process."""
    global _interpreted
    _interpreted = _INTERPRETED_IN_ALL


def helper(function: Function) -> Function:
    """Mark a function that kernels call."""
    _unregistered_helpers.append(function)
    return function


def kernel(function: Function) -> Function:
    """Mark a loop whose work grows with its first argument: an array's length, or a number."""
    compiled = functools.cache(lambda: _compile(function))

    @functools.wraps(function)
    def run(*arguments: Any) -> Any:
        global _interpreted
        if _interpreted < _INTERPRETED_IN_ALL:
            size = arguments[0] if isinstance(arguments[0], int) else len(arguments[0])
            if size <= _SMALL_CALL:
                _interpreted += size
                with np.errstate(over="ignore"):  # hashes wrap around on purpose
                    return function(*arguments)
            stop_interpreting()
        return compiled()(*arguments)

    return cast(Function, run)


def _compile(function: Callable[..., Any]) -> Any:
    import numba
    from numba.extending import register_jitable

    with _compiling:
        while _unregistered_helpers:
            register_jitable(error_model="numpy", forceinline=True)(_unregistered_helpers.pop())
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # With a read-only install and no writable home there is nowhere to cache.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled
