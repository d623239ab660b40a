"""Fetching and converting, against a hub that the tests serve themselves."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from agritext.errors import InputError
from agritext.runtime.pretrained import converted

CONVERT = """
import sys
from agritext.runtime.pretrained import converted
print(converted("test/tiny"))
assert not {"torch", "transformers"} & set(sys.modules)
"""
FETCH = "from agritext.runtime.pretrained import fetch; print(fetch('test/tiny'))"


@pytest.fixture(scope="module")
def tiny_t5(tmp_path_factory):
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("tiny-t5")
    pieces = [(piece, -1.0) for piece in ["<pad>", "</s>", "<unk>", "▁", *"abcdefgh"]]
    transformers.T5Tokenizer(vocab=pieces, extra_ids=0).save_pretrained(folder)
    config = transformers.T5Config(
        vocab_size=len(pieces), d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2
    )
    torch.manual_seed(0)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    return folder


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        files, name = self.server.files, self.path.rpartition("/")[2]
        listing = {"id": "test/tiny", "siblings": [{"rfilename": file} for file in files]}
        is_listing = self.path.startswith("/api/models/test/tiny")
        body = json.dumps(listing).encode() if is_listing else files.get(name)
        self.send_response(404 if body is None else 200)
        body = body or b""
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tiny_t5, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.files = {path.name: path.read_bytes() for path in tiny_t5.iterdir()}
        server.files |= {"pytorch_model.bin": b"unwanted", "tf_model.h5": b"unwanted"}
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in [name for name in os.environ if name.startswith("HF_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("AGRITEXT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def start(*arguments):
    return subprocess.Popen(
        [sys.executable, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def output_of(process):
    output, errors = process.communicate(timeout=300)
    assert process.returncode == 0, errors
    return output.strip()


def test_processes_that_start_together_convert_once_and_later_ones_stay_offline(hub, tmp_path):
    killed_draft = tmp_path / "cache" / "models" / ".0badc0de.test--tiny--int8"
    killed_draft.mkdir(parents=True)
    noisy = "import logging; logging.basicConfig(level='INFO')" + CONVERT
    runs = [(p.communicate(timeout=300), p) for p in [start("-c", noisy), start("-c", noisy)]]
    assert [process.returncode for _, process in runs] == [0, 0], runs
    assert sum("Converting" in errors for (_, errors), _ in runs) == 1
    [folder] = {output.strip() for (output, _), _ in runs}
    assert not killed_draft.exists()

    hub.requests.clear()
    shutil.rmtree(tmp_path / "hub")
    assert output_of(start("-c", CONVERT)) == folder
    assert not hub.requests


def test_fetch_takes_one_set_of_weights_and_then_stays_offline(hub):
    folder = output_of(start("-c", FETCH))
    assert "model.safetensors" in os.listdir(folder)  # noqa: PTH208
    assert not [path for path in hub.requests if path.endswith((".bin", ".h5"))]
    hub.requests.clear()
    assert output_of(start("-c", FETCH)) == folder
    assert not hub.requests


def test_an_interrupted_download_is_finished_by_the_next_run(hub, tmp_path):
    weights, hub.files["model.safetensors"] = hub.files["model.safetensors"], None
    assert "ModelUnavailableError" in start("-c", FETCH).communicate(timeout=60)[1]
    hub.files["model.safetensors"] = weights
    assert (tmp_path / output_of(start("-c", FETCH)) / "model.safetensors").read_bytes() == weights


def test_without_network_or_cache_the_error_names_textrank(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    process = start("-m", "agritext", "papers", "titles", "--text", "Rice grew.")
    _, errors = process.communicate(timeout=30)
    assert process.returncode == 1
    assert "--model textrank" in errors
    assert "Traceback" not in errors


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="expected a model folder"):
        converted(tmp_path)


def test_a_failed_conversion_says_why_and_leaves_no_model(hub, tiny_t5, tmp_path):
    broken = shutil.copytree(tiny_t5, tmp_path / "broken")
    (broken / "config.json").write_text("{")
    with pytest.raises(InputError, match=r"could not be converted: .+"):
        converted(broken)
    assert not [path for path in (tmp_path / "cache" / "models").iterdir() if path.is_dir()]
