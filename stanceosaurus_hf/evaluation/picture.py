"""The confusion matrix as a picture."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from ..posts.writers import replacing
from ..terminal import percent

FORMATS = (".png", ".svg", ".pdf")


def check_picture_path(path: str | Path) -> None:
    if Path(path).suffix.lower() not in FORMATS:
        raise ValueError(f"Cannot tell which kind of picture {path} is: end it in {', '.join(FORMATS)}.")


def draw_confusion(report: dict[str, Any], path: str | Path) -> None:
    """Shades each cell by its share of the true class, so that rare classes show as clearly as common ones."""
    if len(report["confusion"]) > 1:
        raise ValueError("Each site has its own labels, so a picture shows one site: add --where site=NAME.")
    (confusion,) = report["confusion"]
    labels, counts = confusion["labels"], np.array(confusion["counts"])
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    side = max(5.0, 2 + 0.75 * len(labels))
    # A dollar sign in a label is text, not mathematics.
    with rc_context({"text.parse_math": False}), replacing(path) as draft:
        figure = Figure(figsize=(side + 0.5, side), layout="constrained")
        axes = figure.subplots()
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (true, predicted), share in np.ndenumerate(shares):
            text = f"{counts[true, predicted]:,.0f}\n{share:.0%}" if share else "0"
            axes.text(predicted, true, text, ha="center", va="center", color="white" if share > 0.6 else "black")
        axes.set_xticks(range(len(labels)), labels, rotation=30, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(labels)), labels)
        axes.set(xlabel="Predicted", ylabel="True")
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        systems = len(report["systems"])
        title = f"Macro-F1 {percent(report['macro_f1']['mean'])} on {report['rows']:,} rows"
        title += f", mean of {systems}" if systems > 1 else ""
        axes.set_title(f"{title}\nRows, and their share of the true class", fontsize=11)
        figure.savefig(draft, dpi=150)
