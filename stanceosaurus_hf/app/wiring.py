"""What the tabs share: how a function is joined to the page and the API, and how its result is drawn."""

import html
import json
import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any

import gradio as gr
from gradio.context import Context

from ..report.markup import templates
from .turns import Superseded, Turn, taking

_TEMPLATES = templates("stanceosaurus_hf.app", "stanceosaurus_hf.report")
# For an event of the page that needs no model. Gradio would otherwise drop one that comes while another runs.
AT_ONCE: dict[str, Any] = {
    "queue": False,
    "trigger_mode": "always_last",
    "show_progress": "hidden",
    "api_visibility": "private",
}


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def html_panel(content: str = "", classes: Sequence[str] = ()) -> gr.HTML:
    return gr.HTML(content, elem_classes=["stances", *classes], apply_default_css=False)


def form_and_result(hint: str) -> tuple[gr.Column, gr.HTML]:
    """A column for the form, and beside it the result's panel."""
    with gr.Row():
        form = gr.Column(scale=2)
        with gr.Column(scale=3):
            return form, html_panel(render("hint.html", hint=hint), ["result"])


def showing_errors(function: Callable) -> Callable:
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
    button: str,
    examples: Mapping[str, list],
    show: Callable,
    shown_in: Sequence[Any],
    answer: Callable,
    answer_kinds: Mapping[str, type],
    also_sets: Sequence[Any] = (),
) -> None:
    """The button and each example run `show`; the endpoint `/name` runs `answer`. They take turns in one line.

    `show` fills `shown_in` and then `also_sets`. The first of `shown_in` is the result's panel, and the others are
    hidden while there is no result. Of a visitor's requests the last one wins: it stops those before it.
    """
    submit = gr.Button(button, variant="primary")
    with shown_in[0].parent:
        cancel = gr.Button("Cancel", size="md", visible=False)
    chooser = gr.Examples(
        list(examples.values()),
        inputs[: len(next(iter(examples.values())))],
        example_labels=list(examples),
        label="Examples (model-written)",
        cache_examples=False,
        api_visibility="private",
    )
    page = Context.root_block
    _keep_drafts(name, [box for box in inputs if isinstance(box, gr.Textbox) and box.visible], chooser)
    for choice in (part for part in inputs if isinstance(part, gr.Dropdown | gr.Radio | gr.File)):
        _keep_choice(choice)
    ticket = gr.Textbox(visible=False)
    latest: dict[str, str] = {}  # by visitor, the ticket of the request that is wanted

    def no_result(hint: str, failed: bool = False, running: bool = False) -> dict:
        hidden = {part: gr.update(visible=False) for part in shown_in[1:]}
        return hidden | {shown_in[0]: render("hint.html", hint=hint, failed=failed), cancel: gr.update(visible=running)}

    def start(request: gr.Request) -> dict:
        latest[request.session_hash] = secrets.token_hex(8)
        return no_result("Working…", running=True) | {ticket: latest[request.session_hash]}

    def forget(request: gr.Request) -> None:
        latest.pop(request.session_hash, None)

    def stop(request: gr.Request) -> dict:
        forget(request)
        return no_result("Cancelled.")

    def run(request: gr.Request, own_ticket: str, *values: Any) -> Any:
        try:
            with taking(Turn(lambda: latest.get(request.session_hash) == own_ticket)):
                shown = show(*values)
        except Superseded:
            return gr.skip()
        except (ValueError, OSError) as error:
            return no_result(f"No result: {error}", failed=True)
        parts = [*shown_in, *also_sets]
        return dict(zip(parts, shown if parts[1:] else [shown], strict=True)) | {cancel: gr.update(visible=False)}

    line = {"concurrency_id": name, "concurrency_limit": 1}
    in_view = render("result_in_view.js")
    for trigger in (submit.click, chooser.load_input_event.then):
        started = trigger(start, None, [*shown_in, cancel, ticket], **AT_ONCE)
        finished = started.then(
            run,
            [ticket, *inputs],
            [*shown_in, *also_sets, cancel],
            show_progress_on=shown_in[0],
            trigger_mode="always_last",
            api_visibility="private",
            **line,
        )
        finished.failure(lambda: no_result("No result."), None, [*shown_in, cancel], **AT_ONCE)
        for event in (started, finished):
            event.then(None, js=in_view)
    cancel.click(stop, None, [*shown_in, cancel], **AT_ONCE)
    page.unload(forget)
    outputs = [kind(label=label, visible=False) for label, kind in answer_kinds.items()]
    gr.Button(visible=False).click(showing_errors(answer), inputs, outputs, api_name=name, **line)


def _keep_drafts(name: str, boxes: Sequence[gr.Textbox], chooser: Any) -> None:
    """What is typed outlasts a reload and an example. It stays in the browser."""
    bring_back = gr.Button("Bring back what I typed", size="md", visible=False)

    def call(method: str) -> str:
        return f"(...texts) => drafts('{name}', texts.slice(0, {len(boxes)})).{method}()"

    for number, box in enumerate(boxes):
        box.elem_id = f"draft-{name}-{number}"
    loading = Context.root_block.fns[chooser.load_input_event["id"]]
    loading.trigger_mode = "always_last"
    # A listener of its own would run only once the example has arrived.
    loading.js = f"(example) => {{ drafts('{name}').shelve(); return [example]; }}"
    chooser.load_input_event.then(None, boxes, [*boxes, bring_back], js=call("exampleArrived"))
    bring_back.click(None, boxes, [*boxes, bring_back], js=call("bringBack"))
    Context.root_block.load(None, boxes, [*boxes, bring_back], js=call("reload"))


def _keep_choice(choice: gr.Dropdown | gr.Radio | gr.File) -> None:
    """A choice or an upload outlasts a reload too, which Gradio itself makes after a dropped connection."""
    key = json.dumps(f"stanceosaurus-{choice.label}")
    choice.change(None, choice, js=f"(value) => {{ sessionStorage.setItem({key}, JSON.stringify(value)); return []; }}")
    Context.root_block.load(None, choice, choice, js=f"(value) => [JSON.parse(sessionStorage.getItem({key})) ?? value]")
