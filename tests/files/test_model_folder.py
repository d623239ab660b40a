import json

import pytest

from agritext import InputError
from agritext.files.model_folder import FORMAT_VERSION, read_model, write_model


@pytest.fixture
def folder(tmp_path):
    write_model(tmp_path / "model", "questions", {"labels": ["稻"]}, {"part/weights": b"12345"})
    return tmp_path / "model"


def test_a_model_replaces_a_model(folder):
    write_model(folder, "questions", {"labels": ["new"]}, {"other": b"6"})
    description, files = read_model(folder, "questions")
    assert (description["labels"], files) == (["new"], {"other": b"6"})
    assert sorted(path.name for path in folder.parent.rglob("*")) == [
        "model",
        "model.json",
        "other",
    ]


@pytest.mark.parametrize("place", ["model", "documents"])
def test_a_model_never_replaces_a_users_file(folder, place):
    notes = folder.with_name(place) / "notes.txt"
    notes.parent.mkdir(exist_ok=True)
    notes.write_text("mine")
    with pytest.raises(InputError, match=r"notes\.txt"):
        write_model(notes.parent, "questions", {}, {})
    assert notes.read_text() == "mine"


def test_a_failed_save_leaves_the_earlier_model(folder):
    with pytest.raises(OSError):
        write_model(folder, "questions", {}, {"no/such/folder": b""})
    assert read_model(folder, "questions")[1] == {"part/weights": b"12345"}
    assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "part/weights").write_bytes(b"123"),
        lambda folder: (folder / "part/weights").unlink(),
        lambda folder: (folder / "model.json").write_text("{"),
        lambda folder: (folder / "model.json").write_text('{"agritext": "1", "files": 5}'),
        lambda folder: (folder / "model.json").rename(folder / "weights.safetensors"),
        lambda folder: (folder / "model.json").write_bytes(
            (folder / "model.json").read_bytes().replace("稻".encode(), b"rice")
        ),
    ],
)
def test_a_damaged_model_is_named_as_such(folder, damage):
    damage(folder)
    with pytest.raises(InputError, match="cut off or altered"):
        read_model(folder, "questions")


def test_a_newer_format_is_refused(folder):
    manifest = {"agritext": "9.0", "format_version": FORMAT_VERSION + 1}
    (folder / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="Upgrade agritext"):
        read_model(folder, "questions")
