import threading
from concurrent.futures import CancelledError

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from agritext.runtime.progress import progress
from agritext.runtime.workers import run_side_by_side


def test_results_keep_their_order_and_blas_its_threads():
    np.ones((2, 2)) @ np.ones((2, 2))
    before = threadpool_info()
    assert run_side_by_side(lambda job: -job, range(9), threads=3) == [-job for job in range(9)]
    assert threadpool_info() == before


def test_an_interruption_stops_the_jobs_that_are_running():
    started, stopped = threading.Event(), threading.Event()

    def work(job):
        if job == "interrupted":
            started.wait(10)
            raise KeyboardInterrupt
        started.set()
        try:
            for _ in range(10**8):
                advance(0)
        except CancelledError:
            stopped.set()

    with pytest.raises(KeyboardInterrupt), progress("Training", 1) as advance:
        run_side_by_side(work, ["interrupted", "long"], threads=2)
    assert stopped.wait(10)
