from pathlib import Path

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
