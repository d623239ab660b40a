"""Imports run one way, as docs/architecture.md draws them."""

import ast
from pathlib import Path

import pytest

import agritext

ROOT = Path(agritext.__file__).parent
# A layer imports only itself and those on later lines.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"web"},
    {"api"},
    {"reports"},
    {"questions", "papers"},
    {"text"},
    {"runtime"},
    {"files"},
    {"errors", "__version__"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}


def imported_parts(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "relative imports would escape this check"
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                package, _, rest = (prefix + alias.name).partition(".")
                if package == "agritext" and rest:
                    home = agritext._HOMES.get(rest, f"agritext.{rest}")
                    yield home.split(".")[1]


def wrong_way(layer, source):
    return {p for p in imported_parts(source) if p != layer and DEPTH[p] <= DEPTH[layer]}


def test_imports_run_one_way():
    modules = [path for path in ROOT.rglob("*.py") if path != ROOT / "__init__.py"]
    found = {
        module: wrong_way(Path(module.relative_to(ROOT).parts[0]).stem, module.read_text("utf-8"))
        for module in modules
    }
    assert len(found) > 100
    assert {module: parts for module, parts in found.items() if parts} == {}


@pytest.mark.parametrize(
    "source",
    ["import agritext.cli.main", "def f():\n from agritext import QuestionClassifier"],
)
def test_a_wrong_import_would_be_found(source):
    assert wrong_way("papers", source)
