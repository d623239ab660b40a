import asyncio
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import psutil
import pytest

PATIENCE_SECONDS = 120


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return value


class Served(httpx.Client):
    """`agritext serve` in its own process, with no network and its own temporary folder."""

    def __init__(self, folder, *options):
        self.temporary, self._log = folder / "tmp", folder / "log"
        self.temporary.mkdir(exist_ok=True)
        environment = {
            **os.environ,
            **dict.fromkeys(["TMPDIR", "TEMP"], str(self.temporary)),
            **dict.fromkeys(["AGRITEXT_CACHE", "HF_HOME"], str(folder / "cache")),
            "HF_HUB_OFFLINE": "1",
            "AGRITEXT_TOKEN": "",
        }
        command = [sys.executable, "-m", "agritext", "serve", "--port", "0", *map(str, options)]
        with self._log.open("wb") as log:
            self.process = psutil.Popen(
                command, stdout=log, stderr=subprocess.STDOUT, env=environment
            )
        wait_until(lambda: "Serving on" in self.log or self.process.poll() is not None)
        assert "Serving on" in self.log, self.log
        self.link = self.log.partition("Serving on ")[2].split()[0]
        self.address, _, self.token = self.link.partition("#token=")
        super().__init__(base_url=self.address, timeout=PATIENCE_SECONDS, trust_env=False)

    @property
    def log(self):
        return self._log.read_text("utf-8")

    @property
    def uploads(self):
        return list(self.temporary.glob("*/jobs/*/uploads/*"))

    def results(self, url, **request):
        reply = self.post(url, json=request)
        assert reply.status_code == 200, reply.text
        return reply.json()["results"]

    def start(self, kind, *files, **fields):
        """Each file is a path, or a name and its content."""
        parts = [("files", f if isinstance(f, tuple) else (f.name, f.read_bytes())) for f in files]
        reply = self.post(kind, files=parts, data=fields)
        assert reply.status_code == 202, reply.text
        return reply.json()

    def wait_for(self, job, *statuses):
        wait_until(lambda: self.get(job["url"]).json()["status"] in statuses)
        return self.get(job["url"]).json()

    def finish(self, kind, *files, **fields):
        return self.wait_for(self.start(kind, *files, **fields), "done", "failed")


@contextmanager
def serving(folder, *options):
    served = Served(folder, *options)
    try:
        yield served
    finally:
        served.close()
        if served.process.poll() is None and sys.platform == "win32":
            served.process.terminate()
        elif served.process.poll() is None:  # Ctrl+C leaves nothing behind
            served.process.send_signal(signal.SIGINT)
            assert served.process.wait(PATIENCE_SECONDS) == 0
            assert not list(served.temporary.glob("agritext*"))


@pytest.fixture(scope="session")
def service(router, tmp_path_factory):
    options = "--questions", router, "--titles", "textrank", "--no-questions-first"
    with serving(tmp_path_factory.mktemp("service"), *options) as served:
        yield served


@pytest.fixture(scope="session")
def proxied_demo(tmp_path_factory):
    """The default models, as behind a proxy: it has made itself a token."""
    with serving(tmp_path_factory.mktemp("demo"), "--allow-host", "advice.example") as served:
        yield served


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:
        yield lambda *options: stack.enter_context(serving(tmp_path, *options))


@pytest.fixture(scope="session")
def run_async():
    """On a thread of its own: once the browser is open, the main one has Playwright's loop."""
    with ThreadPoolExecutor(1) as thread:
        yield lambda scenario: thread.submit(asyncio.run, scenario).result()


@pytest.fixture(scope="session")
def eventually():
    return wait_until


@pytest.fixture(scope="session")
def abstracts(samples, read_csv):
    return [row["abstract"] for row in read_csv(samples / "abstracts.csv")]


@pytest.fixture(scope="session")
def long_training(samples):
    """A file that trains for far longer than any test waits."""
    header, *rows = (samples / "questions-en.csv").read_text("utf-8").splitlines()
    numbered = (f"{row[0]}{copy} {row[1:]}" for copy in range(100) for row in rows)
    return "long.csv", "\n".join([header, *numbered]).encode()
