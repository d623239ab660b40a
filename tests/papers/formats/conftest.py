import signal
from pathlib import Path

import psutil
import pytest

from agritext import read_papers

EXPORTS = sorted((Path(__file__).parent / "exports").iterdir())


@pytest.fixture(params=EXPORTS, ids=lambda path: path.stem)
def export(request):
    """The same two made-up records in each format, under a name that gives nothing away."""
    return request.param


@pytest.fixture
def read(tmp_path):
    def read_content(content, name="export.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_papers(tmp_path / name)

    return read_content


@pytest.fixture
def capped():
    """Ends a test that runs away: past 20 CPU seconds, or a gigabyte more of memory."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_AS)
    import numpy  # noqa: F401 (its threads' buffers are no part of the test)

    handler = signal.signal(signal.SIGPROF, lambda *_: pytest.fail("It ran away."))
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 2**30, limits[1]))
    signal.setitimer(signal.ITIMER_PROF, 20)
    yield
    signal.setitimer(signal.ITIMER_PROF, 0)
    resource.setrlimit(resource.RLIMIT_AS, limits)
    signal.signal(signal.SIGPROF, handler)
