"""A model folder: `model.json` and the files that it lists. Nothing in it is a pickle."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from agritext import __version__
from agritext.errors import InputError
from agritext.files.atomic import atomic_folder
from agritext.files.paths import refuse_deleting_others

FORMAT_VERSION = 1

_MANIFEST = "model.json"


def is_model_folder(path: Path) -> bool:
    return (path / _MANIFEST).is_file()


def _read_manifest(path: Path) -> dict[str, Any]:
    if not is_model_folder(path):
        found = "no model.json in it" if path.is_dir() else "no such folder"
        raise InputError(f"{path}: expected an agritext model folder, found {found}.")
    try:
        manifest = json.loads((path / _MANIFEST).read_bytes())
    except ValueError as error:
        raise _damaged(path, f"{_MANIFEST} is not JSON") from error
    if not isinstance(manifest, dict) or not isinstance(manifest.get("agritext"), str):
        raise InputError(f"{path}: its {_MANIFEST} was not written by agritext.")
    return manifest


def _damaged(path: Path, reason: str) -> InputError:
    return InputError(
        f"{path}: the model is cut off or altered ({reason}). Copy or train it again."
    )


def _checksum(manifest: Mapping[str, Any]) -> int:
    content = {key: value for key, value in manifest.items() if key != "checksum"}
    return zlib.crc32(json.dumps(content).encode())


def check_replaceable(path: Path) -> None:
    """A model replaces only nothing, an empty folder, or a folder that holds just a model."""
    own = []
    if is_model_folder(path):
        manifest = _read_manifest(path)
        own = [_MANIFEST, *manifest.get("files", ()), *manifest.get("extras", ())]
    refuse_deleting_others(path, own, "a model")


def write_model(
    path: Path,
    kind: str,
    description: Mapping[str, Any],
    files: Mapping[str, bytes],
    extras: Mapping[str, bytes] | None = None,
) -> None:
    """`extras`, such as logs, belong to the folder, but the model opens without them."""
    check_replaceable(path)
    manifest = {
        "agritext": __version__,
        "format_version": FORMAT_VERSION,
        "kind": kind,
        **description,
        "files": {name: zlib.crc32(content) for name, content in files.items()},
        **({"extras": list(extras)} if extras else {}),
    }
    text = json.dumps({**manifest, "checksum": _checksum(manifest)}, ensure_ascii=False, indent=1)
    with atomic_folder(path) as draft:
        for name, content in {**files, **(extras or {}), _MANIFEST: text.encode()}.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_bytes(content)


def read_model(path: Path, kind: str) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The description and the files, each checked against its checksum."""
    manifest = _read_manifest(path)
    version = manifest.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{path}: written by the newer agritext {manifest['agritext']} (format version "
            f"{version}; this one reads up to {FORMAT_VERSION}). Upgrade agritext."
        )
    if manifest.get("checksum") != _checksum(manifest):
        raise _damaged(path, f"{_MANIFEST} has changed")
    if manifest["kind"] != kind:
        raise InputError(f"{path}: expected a model for {kind}, found one for {manifest['kind']}.")
    files = {}
    for name, checksum in manifest["files"].items():
        if ".." in Path(name).parts or Path(name).anchor or not (path / name).is_file():
            raise _damaged(path, f"{name} is missing")
        files[name] = (path / name).read_bytes()
        if zlib.crc32(files[name]) != checksum:
            raise _damaged(path, f"{name} has changed")
    return manifest, files
