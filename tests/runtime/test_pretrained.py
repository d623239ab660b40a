"""Fetching and converting, against a hub that the tests serve themselves."""

import errno
import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest

from agritext.errors import InputError
from agritext.runtime.pretrained import ModelUnavailableError, converted, fetch, fingerprint
from agritext.text.sentence_encoder import SentenceEncoder

CONVERT = """
import sys
from agritext.runtime.pretrained import converted
print(converted("test/tiny"))
assert not {"torch", "transformers"} & set(sys.modules)
"""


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
        files, (*_, revision, name) = self.server.files, self.path.split("/")
        listing = {"id": "test/tiny", "siblings": [{"rfilename": file} for file in files]}
        is_listing = self.path.startswith("/api/models/test/tiny")
        body = json.dumps(listing).encode() if is_listing else files.get(name)
        refusal = None if is_listing else self.server.refusal
        if "test/tiny" not in self.path:
            refusal = 401, "RepoNotFound"
        status, code = refusal or (404 if body is None else 200, "")
        self.send_response(status)
        body = body or b""
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        # Somebody pushes to `main` all the time.
        newest = f"{len(self.server.requests):040x}"
        self.send_header("X-Repo-Commit", newest if revision == "main" else revision)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Error-Message", "Ask your administrator")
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
        server.requests, server.refusal = [], None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in [name for name in os.environ if name.startswith("HF_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("AGRITEXT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        # In this process the client has read its environment already.
        api = huggingface_hub.HfApi(os.environ["HF_ENDPOINT"], token=False)
        monkeypatch.setattr(huggingface_hub, "model_info", api.model_info)
        download = partial(huggingface_hub.hf_hub_download, endpoint=api.endpoint, token=False)
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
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
    killed_draft = tmp_path / "cache" / "models" / ".999999999-0badc0de.test--tiny--int8"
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


def test_fetch_takes_one_set_of_weights_from_one_commit_and_then_stays_offline(hub, tiny_t5):
    folder = fetch("test/tiny")
    assert {path.name for path in folder.iterdir()} == {path.name for path in tiny_t5.iterdir()}
    hub.requests.clear()
    assert fetch("test/tiny") == folder
    assert not hub.requests


def test_an_interrupted_download_of_shards_is_finished_by_the_next_run(hub):
    shards = {f"model-0000{n}-of-00002.safetensors": bytes([n]) for n in (1, 2)}
    index = json.dumps({"weight_map": dict(enumerate(shards))}).encode()
    del hub.files["model.safetensors"]
    hub.files |= {"model.safetensors.index.json": index, **shards, max(shards): None}
    with pytest.raises(ModelUnavailableError):
        fetch("test/tiny")
    hub.files |= shards
    folder = fetch("test/tiny")
    assert {name: (folder / name).read_bytes() for name in shards} == shards


@pytest.mark.parametrize(
    ("name", "refusal", "advice"),
    [
        ("test/tinny", None, "no such model"),
        ("test/tiny", (401, "GatedRepo"), "Accept its terms"),
        ("test/tiny", (403, ""), r"downloaded: \w+"),
    ],
)
def test_a_refusal_by_the_hub_is_explained(hub, name, refusal, advice):
    hub.refusal = refusal
    with pytest.raises(ModelUnavailableError, match=advice):
        fetch(name)


def test_a_full_disk_is_not_blamed_on_the_network(hub, monkeypatch):
    def fill_up(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("huggingface_hub.file_download.http_get", fill_up)
    with pytest.raises(ModelUnavailableError, match=r"No space left on device, in .*HF_HOME"):
        fetch("test/tiny")


def test_a_fingerprint_follows_the_content_and_not_the_place(tiny_t5, router, tmp_path):
    for folder, part in ((tiny_t5, "model.safetensors"), (router, "model.json")):
        copy = shutil.copytree(folder, tmp_path / folder.name, copy_function=shutil.copyfile)
        assert fingerprint(copy) == fingerprint(folder)
        (copy / part).write_bytes((copy / part).read_bytes()[::-1])
        assert fingerprint(copy) != fingerprint(folder)


def test_a_damaged_encoder_in_the_cache_is_named(tiny_t5, tmp_path, monkeypatch):
    monkeypatch.setenv("AGRITEXT_CACHE", str(tmp_path))
    folder = shutil.copytree(tiny_t5, tmp_path / "models" / "test--tiny--int8")
    (folder / "model.bin").touch()
    with pytest.raises(InputError, match=r"test--tiny--int8.*Delete the folder"):
        SentenceEncoder("test/tiny", 128, threads=1)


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
