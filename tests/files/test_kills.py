import subprocess
import sys

import pytest

from agritext.files.model_folder import read_model, write_model
from agritext.files.writing import write_table

WRITE_TABLE = """
import os
from agritext.files.writing import write_table
write_table("out.csv", ["n"], ([n] if n < 99_999 else os._exit(9) for n in range(100_000)))
"""
WRITE_MODEL = """
import os, pathlib, sys
from agritext.files.model_folder import write_model
renames = iter(range({renames}, -1, -1))
sys.addaudithook(lambda event, _: event == "os.rename" and not next(renames) and os._exit(9))
write_model(pathlib.Path("model"), "questions", {{}}, {{"weights": b"new"}})
"""


def killed(program, folder):
    assert subprocess.run([sys.executable, "-c", program], cwd=folder).returncode == 9


def test_a_kill_leaves_the_earlier_file_and_the_next_run_clears_its_draft(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    killed(WRITE_TABLE, tmp_path)
    assert (tmp_path / "out.csv").read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2
    write_table(tmp_path / "out.csv", ["n"], [])
    assert list(tmp_path.iterdir()) == [tmp_path / "out.csv"]


@pytest.mark.parametrize(("renames", "weights"), [(0, b"earlier"), (1, b"earlier"), (2, b"new")])
def test_a_kill_at_any_rename_leaves_a_whole_model_in_sight(tmp_path, renames, weights):
    write_model(tmp_path / "model", "questions", {}, {"weights": b"earlier"})
    killed(WRITE_MODEL.format(renames=renames), tmp_path)
    assert read_model(min(tmp_path.glob("model*")), "questions")[1] == {"weights": weights}
