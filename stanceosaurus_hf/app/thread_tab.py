"""A claim and a post or thread in, each post's side and stance out."""

import gradio as gr

from ..posts.claims import Claim, distinct_claims
from ..posts.records import Row
from .examples import THREADS
from .models import Models
from .turns import current_turn
from .typed_text import MAX_LINES, read_claim, read_thread
from .wiring import connect, form_and_result, render


def add_thread_tab(models: Models) -> None:
    def stance(claim: str, posts: str) -> list[Row]:
        """Each post's side and stance towards the claim. `posts` has one post a line, and a reply starts with >."""
        [rumour] = distinct_claims([Claim(read_claim(claim))])
        rows = [post | {"claim": rumour.text, "claim_warning": rumour.remark} for post in read_thread(posts)]
        current_turn().report("Classifying", 0, len(rows))
        return [row | result for row, result in zip(rows, models.scorer.predict(rows), strict=True)]

    def show(claim: str, posts: str) -> str:
        return render("thread.html", rows=stance(claim, posts), colours=models.colours)

    with gr.Tab("Post or thread"):
        form, panel = form_and_result("Give a claim and some posts, or pick an example, to see each post's side.")
        with form:
            claim = gr.Textbox(label="Claim", placeholder="One sentence that could be true or false")
            posts = gr.Textbox(
                label="Posts",
                info=f"One a line, up to {MAX_LINES}. Start a reply with `>`, and a reply to that with `>>`.",
                lines=9,
                max_lines=16,
            )
            connect(
                "stance",
                [claim, posts],
                button="Find the stances",
                examples=THREADS,
                show=show,
                shown_in=[panel],
                answer=stance,
                answer_kinds={"posts": gr.JSON},
            )
