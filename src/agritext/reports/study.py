"""The tables, plots and page of `questions study`."""

import json
from pathlib import Path
from typing import Any

from agritext.files.writing import write_table
from agritext.reports.pages import write_page
from agritext.reports.plots import data_url, line_plot

EXPERIMENTS = {"inputs": "Input", "dimensions": "Dimensions", "keep_rates": "Keep rate"}
TABLES = {**EXPERIMENTS, "baselines": "Baseline"}
FILES = [
    "study.json",
    "index.html",
    *(f"{n}.csv" for n in TABLES),
    *(f"{n}.png" for n in EXPERIMENTS),
]


def write_study(result: dict[str, Any], title: str, folder: Path) -> None:
    (folder / "study.json").write_text(json.dumps(result, indent=1), encoding="utf-8")
    for name in TABLES:
        write_table(folder / f"{name}.csv", *table_rows(result, name))
    plots = {}
    for name in EXPERIMENTS:
        lines = {row["name"]: _by_epoch(row["validation_by_epoch"]) for row in result[name]}
        picture = line_plot(lines, "Epoch", "Validation accuracy (%)")
        (folder / f"{name}.png").write_bytes(picture)
        plots[name] = data_url(picture)
    values = {"title": title, "result": result, "experiments": EXPERIMENTS, "plots": plots}
    write_page(folder / "index.html", "study.html", **values)


def table_rows(result: dict[str, Any], name: str) -> tuple[list[str], list[list[Any]]]:
    header = [TABLES[name], "test accuracy %", "deviation", "lowest", "highest"]
    return header, [_table_row(row) for row in result[name]]


def _table_row(row: dict[str, Any]) -> list[Any]:
    shares = row["accuracy"], row["deviation"], min(row["by_seed"]), max(row["by_seed"])
    return [row["name"], *(None if share is None else round(100 * share, 2) for share in shares)]


def _by_epoch(accuracies: list[float]) -> tuple[range, list[float]]:
    return range(1, len(accuracies) + 1), [100 * accuracy for accuracy in accuracies]
