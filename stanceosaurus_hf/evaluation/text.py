"""An evaluation's report as Markdown."""

from typing import Any

from ..services.reader.usage import Usage
from ..terminal import markdown_table, one_line, percent

Report = dict[str, Any]
_F1_SCORES = {"macro_f1": "Macro-F1", "f_avg": "F_avg", "micro_f1": "Micro-F1"}
_AVERAGES = _F1_SCORES | {"macro_precision": "Precision", "macro_recall": "Recall"}


def report_markdown(report: Report) -> str:
    parts = [_heading(report), _averages(report)]
    if len(report["confusion"]) == 1:  # Over many sites, the labels are too many to read.
        parts += [_classes(report), _confusion(report["confusion"][0])]
    parts += [_breakdown(column, values) for column, values in report["breakdowns"].items()]
    if "comparison" in report:
        parts += [_comparison(report), _conclusion(report["comparison"]["macro_f1"])]
    if "reader" in report:
        parts.append(_reader(report))
    return "\n\n".join([*parts, _notes(report)])


def f1_titles(report: Report) -> dict[str, str]:
    return {name: title for name, title in _F1_SCORES.items() if name in report}


def _heading(report: Report) -> str:
    scale = report["scheme"] or ("scored per site" if report["task"] == "veracity" else "own labels")
    left_out = "".join(f" Left out: {count:,} that {reason}." for reason, count in report["left_out"].items())
    return f"{report['data']}: {report['rows']:,} rows, {scale}.{left_out}"


def _averages(report: Report) -> str:
    def line(name: str, figures: list[str], interval: str = "") -> list[str]:
        return [name, figures[0], interval, *figures[1:]]

    names = report["systems"]
    averages = {name: title for name, title in _AVERAGES.items() if name in report}
    shown = [report[average] for average in (*averages, "calibration_error")]
    rows = []
    if len(names) > 1:
        for index, name in enumerate(names):
            rows.append(line(name, [percent(each["values"][index] if each["values"] else None) for each in shown]))
    rows.append(line(_name(names), [_spread(each) for each in shown], interval_text(report)))
    rows.append(line("Majority label", [*(percent(report["majority"][average]) for average in averages), ""]))
    return markdown_table(line("", [*averages.values(), "Calibration error"], "95% interval"), rows)


def _classes(report: Report) -> str:
    rows = [
        [name, f"{scores['support']:,}", *(_spread(scores[measure]) for measure in ("precision", "recall", "f1"))]
        for name, scores in report["per_class"].items()
    ]
    return markdown_table(["Class", "Rows", "Precision", "Recall", "F1"], rows)


def _confusion(confusion: Report) -> str:
    labels, counts = confusion["labels"], confusion["counts"]
    rows = [[label, *(f"{count:,.0f}" for count in line)] for label, line in zip(labels, counts, strict=True)]
    return markdown_table(["True ↓ predicted →", *labels], rows)


def _breakdown(column: str, parts: dict[str, Report]) -> str:
    others = f1_titles(next(iter(parts.values())))
    del others["macro_f1"]
    rows = [
        [
            value[:80] or "(empty)",
            f"{part['rows']:,}",
            _spread(part["macro_f1"]),
            interval_text(part),
            _groups(part),
            *(_spread(part[name]) for name in others),
            percent(part["majority"]["macro_f1"]),
        ]
        for value, part in parts.items()
    ]
    header = [column, "Rows", "Macro-F1", "95% interval", "Resampling", *others.values(), "Majority macro-F1"]
    return markdown_table(header, rows)


def _comparison(report: Report) -> str:
    def line(name: str, own: Report, compared: Report) -> list[str]:
        figures = [name, percent(own["mean"]), percent(compared["against"]), _signed(compared["difference"])]
        if not compared.get("interval"):
            return [*figures, "", ""]
        return [*figures, " to ".join(map(_signed, compared["interval"])), f"{compared['p_value']:.3f}"]

    compared = report["comparison"]
    rows = [line(title, report[name], compared[name]) for name, title in f1_titles(report).items()]
    if len(report["confusion"]) == 1:
        classes = report["per_class"].items()
        rows += [line(f"F1, {name}", own["f1"], compared["per_class"][name]) for name, own in classes]
    for column, parts in report["breakdowns"].items():
        for value, part in parts.items():
            name = f"Macro-F1, {column} {value[:80] or '(empty)'}"
            rows.append(line(name, part["macro_f1"], part["comparison"]["macro_f1"]))
    sides = [_name(report["systems"]), f"Against: {_name(report['against'])}"]
    return markdown_table(["Paired comparison", *sides, "Difference", "95% interval", "p"], rows)


def _conclusion(macro_f1: Report) -> str:
    if macro_f1["interval"] is None:
        return "Without an interval, nothing shows that either system is better."
    low, high = macro_f1["interval"]
    if low <= 0 <= high:
        return "The interval of the difference in macro-F1 includes 0: these rows do not show that either is better."
    return f"The first system's macro-F1 is {'higher' if low > 0 else 'lower'}, and the interval excludes 0."


def _reader(report: Report) -> str:
    is_behind = report["comparison"]["macro_f1"]["difference"] > 0
    advice = " It scores under the model here, so its answers may make results worse."
    return one_line(f"{Usage(**report['reader'])}.") + advice * is_behind


def _name(seeds: list[str]) -> str:
    return seeds[0] if len(seeds) == 1 else f"Mean of {len(seeds)}"


def _signed(share: float) -> str:
    return f"{100 * share:+z.1f}"


def _notes(report: Report) -> str:
    bootstrap = report["bootstrap"]
    groups = _groups(report)
    interval = f"The interval is from {bootstrap['resamples']:,} resamples of {groups}."
    if report["macro_f1"]["interval"] is None:
        interval = f"There is no interval, since {groups} are too few to resample, or all score alike."
    source = "training split" if report["majority_from"] == "train" else "scored rows"
    notes = ["Scores are percentages.", interval, f"The majority label is the commonest in the {source}."]
    if "f_avg" in report:
        notes.append(f"F_avg is the mean F1 of {one_line(' and '.join(report['f_avg']['classes']))}.")
    if report["macro_f1"]["mean"] <= report["majority"]["macro_f1"]:
        notes.append("The macro-F1 is no better than that of the majority label: check the labels and the claims.")
    return " ".join(notes)


def _groups(summary: Report) -> str:
    return f"{summary['groups']:,} {summary['group_unit']}"


def _spread(figure: Report) -> str:
    return percent(figure["mean"], figure["deviation"])


def interval_text(summary: Report) -> str:
    return " to ".join(map(percent, summary["macro_f1"]["interval"] or [None]))
