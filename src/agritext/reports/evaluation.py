"""The page of `questions evaluate --report`."""

from pathlib import Path
from typing import Any

import numpy as np

from agritext.reports.pages import write_page
from agritext.reports.plots import data_url, line_plot

_MOST_CLASSES_DRAWN = 25


def write_evaluation(result: dict[str, Any], title: str, path: Path) -> None:
    curve = result["coverage"]
    line = (
        [100 * point["coverage"] for point in curve],
        [100 * point["accuracy"] for point in curve],
    )
    plot = line_plot({"": line}, "Questions answered, surest first (%)", "Accuracy on those (%)")

    confusion = np.array(result["confusion"])
    drawn = _most_confused(confusion)
    matrix = [
        {
            "label": result["labels"][true]["label"],
            "cells": [
                (int(count), float(count / max(confusion[true].sum(), 1)))
                for count in confusion[true, drawn]
            ],
        }
        for true in drawn
    ]
    write_page(
        path, "evaluation.html", title=title, result=result, matrix=matrix, plot=data_url(plot)
    )


def _most_confused(confusion: Any) -> list[int]:
    """All classes if they fit; otherwise both classes of each of the commonest mistakes."""
    if len(confusion) <= _MOST_CLASSES_DRAWN:
        return list(range(len(confusion)))
    mistakes = confusion - np.diag(confusion.diagonal())
    commonest = np.argsort(-mistakes, axis=None, stable=True)[: _MOST_CLASSES_DRAWN**2]
    pairs = np.column_stack(np.unravel_index(commonest, mistakes.shape))
    return list(dict.fromkeys(pairs.ravel().tolist()))[:_MOST_CLASSES_DRAWN]
