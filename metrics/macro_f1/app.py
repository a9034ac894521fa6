"""The metric's Space: paste labels, read the scores."""

from typing import Any

import gradio as gr
from f1_scores import AVERAGES, f1_scores

MAX_CHARACTERS = 1_000_000
CLASS_SCORES = ("precision", "recall", "f1", "support")
# Model-written: predictions, references, labels, groups.
EXAMPLES = {
    "Three stances": [
        "supporting, refuting, discussing, discussing, supporting",
        "supporting, refuting, refuting, discussing, discussing",
        "",
        "",
    ],
    "Always the commonest class": ["0, 0, 0, 0, 0, 0, 0, 0", "0, 0, 0, 0, 0, 0, 1, 2", "", ""],
    "Two groups": ["true, false, true, true, true", "true, false, false, true, true", "", "a, a, b, b, b"],
}


def read_values(box: str | None) -> list[str]:
    """One a line, or on a single line with commas between."""
    box = (box or "").strip()
    if len(box) > MAX_CHARACTERS:
        raise ValueError(f"A box holds at most {MAX_CHARACTERS:,} characters: use `evaluate.load` for more.")
    values = [value.strip() for value in box.split("\n" if "\n" in box else ",")] if box else []
    if "" in values:
        raise ValueError(f"Value {values.index('') + 1} of a list is empty: fill it in, or remove it from every list.")
    return values


def compute(predictions: str, references: str, labels: str, groups: str) -> tuple[list, list, dict[str, Any]]:
    try:
        scores = f1_scores(
            read_values(predictions), read_values(references), read_values(labels) or None, read_values(groups) or None
        )
    except ValueError as error:
        raise gr.Error(str(error), print_exception=False) from error
    averages = [[round(scores[name], 4) for name in AVERAGES]]
    classes = [[label, *(round(row[name], 4) for name in CLASS_SCORES)] for label, row in scores["per_class"].items()]
    return averages, classes, scores


with gr.Blocks(title="Macro F1", analytics_enabled=False) as app:
    gr.Markdown("# Macro F1\nEvery class counts equally, however rare. Give labels one a line, or with commas between.")
    with gr.Row():
        with gr.Column():
            inputs = [
                gr.Textbox(label="Predictions", lines=3),
                gr.Textbox(label="References", lines=3),
                gr.Textbox("", label="Labels", info="Optional: the classes to average over."),
                gr.Textbox(
                    "", label="Groups", info="Optional: one for each example. Groups are scored, then averaged."
                ),
            ]
            button = gr.Button("Compute", variant="primary")
        with gr.Column():
            outputs = [
                gr.Dataframe(headers=list(AVERAGES), datatype="number", label="Averages", type="array"),
                gr.Dataframe(
                    headers=["label", *CLASS_SCORES], datatype=["str", *["number"] * 4], label="Classes", type="array"
                ),
            ]
            with gr.Accordion("All scores", open=False):
                outputs.append(gr.JSON(show_label=False))
    button.click(compute, inputs, outputs, api_name="compute")
    gr.Examples(
        list(EXAMPLES.values()),
        inputs,
        outputs,
        compute,
        example_labels=list(EXAMPLES),
        run_on_click=True,
        cache_examples=False,
        api_visibility="private",
    )
app.queue(max_size=32, api_open=False)

if __name__ == "__main__":
    app.launch(run_history=False, ssr_mode=False, footer_links=["api"])
