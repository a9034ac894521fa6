"""Prints the MultiFC tables as Markdown, and draws the label embeddings, from what finished runs stored.

python benchmarks/veracity_tables.py RUNS_DIR [--best NAME] [--picture FILE]
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.decomposition import PCA
from veracity_runs import HEADS, METADATA_ABLATIONS

from stanceosaurus_hf.training.veracity.scoring import score_predictions

FIGURES = ("Mean over sites, micro / macro F1", "Pooled, micro / macro F1")
TABLE_5 = {
    "claim-only, BiLSTM": "bilstm-claim",
    "claim-only_embavg": "embavg-claim",
    "crawled_avg, BiLSTM": "bilstm-average",
    "crawled_ranked, BiLSTM": "bilstm-ranked",
    "claim-only, frozen encoder": "frozen-claim",
    "crawled_avg, frozen encoder": "frozen-average",
    "crawled_ranked, frozen encoder": "frozen-ranked",
}
VIEWS = {
    "without fact-checkers' pages": "-no-fact-checks",
    "without those pages or metadata": "-no-fact-checks-no-metadata",
    "with all evidence and metadata": "",
    "without metadata": "-no-metadata",
    "without evidence": "-no-evidence",
}
_LABELS_DRAWN = 60


def predictions_file(run: Path, view: str = "") -> Path:
    return run / "predictions" / f"test-dev{view}.jsonl"


def read_predictions(run: Path, view: str = "") -> list[dict[str, Any]]:
    with predictions_file(run, view).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_record(run: Path) -> dict[str, Any]:
    return json.loads((run / "run.json").read_bytes())


def both(scores: dict[str, Any]) -> str:
    return f"{scores['micro_f1']:.3f} / {scores['macro_f1']:.3f}"


def figures(predictions: list[dict[str, Any]]) -> list[str]:
    scores = score_predictions(predictions)
    return [both(scores), both(scores["pooled"])]


def run_figures(run: Path, view: str = "") -> list[str]:
    return figures(read_predictions(run, view)) if predictions_file(run, view).exists() else ["not run"] * len(FIGURES)


def majority_predictions(run: Path) -> list[dict[str, Any]]:
    counts = read_record(run)["data"]["labels"]
    return [row | {"prediction": Counter(counts[row["site"]]).most_common(1)[0][0]} for row in read_predictions(run)]


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    print(f"### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print()


def print_runs(title: str, first_column: str, runs: dict[str, Path]) -> None:
    print_table(title, [first_column, *FIGURES], ([name, *run_figures(run)] for name, run in runs.items()))


def print_best(best: Path) -> None:
    rows = [[f"`{best.name}` {name}", *run_figures(best, view)] for name, view in VIEWS.items()]
    rows.append(["Each site's majority label", *figures(majority_predictions(best))])
    print_table("The model and its inputs", ["Model", *FIGURES], rows)


def print_candidates(folder: Path) -> None:
    print_runs("Candidates", "Run", {run.name: run for run in sorted(folder.glob("veracity*"))})


def print_paper_tables(folder: Path) -> None:
    table_5: dict[str, Path] = {}
    for name, run in TABLE_5.items():
        table_5 |= {name: folder / run, f"{name}, with metadata": folder / f"{run}-meta"}
    table_5["crawled_ranked, BiLSTM, with metadata, then for each site"] = folder / "bilstm-ranked-meta-by-site"
    print_runs("Models (the paper's Table 5)", "Model", table_5)
    full = folder / "frozen-ranked-meta"
    ablations = {fields: folder / f"frozen-{fields}" for fields in METADATA_ABLATIONS}
    table_7 = {"none": folder / "frozen-ranked", **ablations, "all": full}
    print_runs("Metadata (Table 7), frozen encoder", "Metadata", table_7)
    table_8: dict[str, Path] = {}
    for name, encoder in (("BiLSTM", "bilstm"), ("frozen encoder", "frozen")):
        table_8 |= {f"{head}, {name}": folder / f"{encoder}-{head}" for head in HEADS}
        table_8[f"label embeddings, {name}"] = folder / f"{encoder}-ranked-meta"
    print_runs("Heads (Table 8)", "Head", table_8)


def print_leakage(folder: Path) -> None:
    rows = [
        ("Claim alone", "frozen-claim", ""),
        ("Evidence alone", "frozen-evidence-alone", ""),
        ("Evidence alone, scored without fact-checkers' pages", "frozen-evidence-alone", "-no-fact-checks"),
        ("Claim, evidence and metadata", "frozen-ranked-meta", ""),
        ("The same, scored without fact-checkers' pages", "frozen-ranked-meta", "-no-fact-checks"),
        ("The same, trained and scored without them", "frozen-no-fact-checks", "-no-fact-checks"),
    ]
    cells = ([name, *run_figures(folder / run, view)] for name, run, view in rows)
    print_table("What the evidence gives away, frozen encoder", ["Input", *FIGURES], cells)


def print_sites(best: Path) -> None:
    counts = read_record(best)["data"]["labels"]
    predictions = read_predictions(best)
    sizes = Counter(row["site"] for row in predictions)
    columns = [predictions, read_predictions(best, "-no-fact-checks"), majority_predictions(best)]
    scores = [score_predictions(column)["per_group"] for column in columns]
    rows = (
        [site, len(counts[site]), sum(counts[site].values()), sizes[site], *(both(by_site[site]) for by_site in scores)]
        for site in sorted(sizes)
    )
    header = ["Site", "Labels", "Train", "Dev", f"`{best.name}`", "Without fact-checkers' pages", "Majority label"]
    print_table("Per site, micro / macro F1", header, rows)


def draw_labels(run: Path, picture: Path) -> None:
    """Every label on the first two principal components, with the commonest named."""
    labels = json.loads((run / "label_embeddings.json").read_bytes())
    counts = read_record(run)["data"]["labels"]
    sizes = np.array([counts[label["site"]].get(label["label"], 0) for label in labels])
    points = PCA(2, svd_solver="full").fit_transform(np.array([label["embedding"] for label in labels]))
    figure = Figure(figsize=(12, 8), layout="constrained")
    axes = figure.subplots()
    axes.scatter(points[:, 0], points[:, 1], s=8 + 3 * np.sqrt(sizes), color="#2a78b5", alpha=0.5, linewidths=0)
    axes.set(title="Label embeddings (larger dots have more claims)", xlabel="Component 1", ylabel="Component 2")
    axes.margins(0.1)
    figure.draw_without_rendering()
    taken: list[Any] = []
    for index in np.argsort(-sizes):
        name = f"{labels[index]['label']} ({labels[index]['site']})"
        text = axes.annotate(name, points[index], xytext=(4, 3), textcoords="offset points", size=8, parse_math=False)
        box = text.get_window_extent()
        if len(taken) >= _LABELS_DRAWN or box.count_overlaps(taken):
            text.remove()
        else:
            taken.append(box)
    figure.savefig(picture, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs_dir", type=Path)
    parser.add_argument("--best", default="veracity", help="the run shown per site and drawn (default: veracity)")
    parser.add_argument("--picture", type=Path, help="default: RUNS_DIR/label-embeddings.png")
    args = parser.parse_args()
    best = args.runs_dir / args.best
    if not (best / "run.json").exists():
        parser.error(f"{best} is not a finished run: train it with veracity_runs.py, or name another with --best")
    print_best(best)
    print_candidates(args.runs_dir)
    print_paper_tables(args.runs_dir)
    print_leakage(args.runs_dir)
    print_sites(best)
    draw_labels(best, args.picture or args.runs_dir / "label-embeddings.png")


if __name__ == "__main__":
    main()
