"""No command's output costs an input, or what was in its place."""

import gc
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

PAPERS = [["title", "abstract"], ["Rice blast", "Blast cut the yield of rice. " * 20]]


@pytest.fixture(autouse=True)
def inputs(run, router, samples, write_csv):
    shutil.copytree(router, "router")
    lines = (samples / "questions-en.csv").read_bytes().splitlines(keepends=True)
    Path("calls.csv").write_bytes(b"".join(lines[:30]))
    Path("words.txt").write_text("maize, corn\n")
    write_csv("papers.csv", PAPERS)


def contents(path):
    return {file: file.read_bytes() for file in (path, *path.rglob("*")) if file.is_file()}


@contextmanager
def full_disk(free_bytes):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (free_bytes, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize(
    "command",
    [
        *(f"questions ask router -i calls.csv -o out.{e}" for e in ("csv.gz", "xlsx", "parquet")),
        "questions predict router -i calls.csv -o out.csv",
        "questions evaluate router calls.csv --report out.html",
        "questions vectors router -o out.txt",
        "questions train calls.csv --epochs 1 -o router",
        "papers convert papers.csv -o out.ris",
    ],
)
def test_a_full_disk_is_named_and_leaves_the_earlier_output(run, tmp_path, monkeypatch, command):
    run(*command.split())
    output = Path(command.split()[-1])
    earlier, names = contents(output), {path.name for path in tmp_path.iterdir()}
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with full_disk(200):
        printed = run(*command.split(), status=1)
    if output.suffix == ".xlsx":
        gc.collect()  # an archive that was left open would complain now
    assert printed.err.splitlines()[-1].startswith(f"{output} could not be written")
    assert contents(output) == earlier
    assert {path.name for path in tmp_path.iterdir()} - {f"{output}.partial"} == names


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_full_disk_stops_a_title_models_training_with_a_message(run, samples, monkeypatch):
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    import torch.utils.tensorboard  # noqa: F401 (an import may write its byte code)

    command = ["papers", "train", samples / "abstracts.csv", "--preset", "lstm", "--max-steps", 2]
    with full_disk(2000):
        printed = run(*command, "--threads", 1, "-o", "titler", status=1)
    assert printed.err.splitlines()[-1].startswith("titler could not be written")
    assert "Traceback" not in printed.err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has such a device")
def test_standard_output_on_a_full_disk_is_an_error():
    command = [sys.executable, "-m", "agritext", "questions", "predict", "router", "rice"]
    with Path("/dev/full").open("w") as full:
        buffered = os.environ | {"PYTHONUNBUFFERED": ""}
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, env=buffered)
    assert (done.returncode, done.stderr) == (1, b"[Errno 28] No space left on device\n")


@pytest.mark.parametrize(
    "command",
    [
        "questions predict router -i calls.csv -o missing/../calls.csv",
        "questions predict router -i calls.csv -o link.csv",
        "questions predict router rice -o model-link.csv",
        "questions ask router -i link.csv -o calls.csv",
        "questions ask router -i - -o calls.csv",
        "questions check calls.csv --synonyms words.txt -o words.txt",
        "questions check calls.csv --terms words.txt -o words.txt",
        "questions evaluate router calls.csv --report router/model.json",
        "questions vectors router -o router/words.json",
        "questions train calls.csv --preset accurate --encoder router -o router",
        "questions study calls.csv -o .",
        "papers convert papers.csv -o missing/../papers.csv",
        "papers titles papers.csv --model router -o model-link.csv",
        "papers digest papers.csv --titles router -o router/model.json",
        "papers evaluate papers.csv --model router --report router/model.json",
        "papers train papers.csv --base router -o router",
    ],
)
def test_an_output_that_is_an_input_is_refused(run, tmp_path, monkeypatch, command):
    os.link("calls.csv", "link.csv")
    os.link("router/model.json", "model-link.csv")
    earlier = contents(tmp_path)
    with Path("calls.csv").open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        assert "would destroy the input" in run(*command.split(), status=1).err
    assert contents(tmp_path) == earlier


def test_a_roundabout_path_does_not_hide_a_users_folder(run):
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("mine")
    printed = run("questions", "train", "calls.csv", "-o", "missing/../mine", status=1)
    assert "holds notes.txt" in printed.err


@pytest.mark.skipif(sys.platform == "win32", reason="named pipes are no files there")
def test_a_pipe_is_not_replaced_by_a_file(run):
    os.mkfifo("pipe")
    assert "a pipe" in run("questions", "vectors", "router", "-o", "pipe", status=1).err
    assert Path("pipe").is_fifo()


def test_a_folder_that_is_named_as_a_method_is_no_model(run):
    for _ in range(2):
        run("papers", "titles", "papers.csv", "--model", "lead", "-o", "lead/out.csv")
    assert "Blast cut" in Path("lead/out.csv").read_text("utf-8")
