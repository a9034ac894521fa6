"""What the tabs share: how a function is joined to the page and the API, and how its result is drawn."""

import html
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any

import gradio as gr

from ..report.markup import templates

_TEMPLATES = templates("stanceosaurus_hf.app", "stanceosaurus_hf.report")


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def result_panel(hint: str) -> gr.HTML:
    return gr.HTML(render("hint.html", hint=hint), elem_classes="stances", apply_default_css=False)


def _showing_errors(function: Callable) -> Callable:
    @wraps(function)
    def call(*args: Any) -> Any:
        try:
            return function(*args)
        except (ValueError, OSError) as error:
            # Gradio shows a message as HTML, and ours may quote the visitor's file.
            message = html.escape(str(error), quote=False)
            raise gr.Error(message, title="That did not work", duration=20, print_exception=False) from error

    return call


def connect(
    name: str,
    inputs: Sequence[Any],
    *,
    button: gr.Button,
    examples: Mapping[str, list],
    show: Callable,
    shown_in: Sequence[Any],
    answer: Callable,
    answer_kinds: Sequence[Any],
) -> None:
    """The button and each example run `show`; the endpoint `/name` runs `answer`. They take turns in one line."""
    chooser = gr.Examples(
        list(examples.values()),
        inputs[: len(next(iter(examples.values())))],
        example_labels=list(examples),
        label="Examples (model-written)",
        cache_examples=False,
        api_visibility="private",
    )
    line = {"concurrency_id": name, "concurrency_limit": 1}
    for trigger in (button.click, chooser.load_input_event.then):
        run = trigger(
            _showing_errors(show), inputs, shown_in, show_progress_on=shown_in[0], api_visibility="private", **line
        )
        # An earlier result must not pass for the answer to this input.
        run.failure(
            lambda: [render("hint.html", hint="No result."), *(gr.update(visible=False) for _ in shown_in[1:])],
            outputs=shown_in,
            api_visibility="private",
            queue=False,
        )
    gr.Button(visible=False).click(_showing_errors(answer), inputs, answer_kinds, api_name=name, **line)
