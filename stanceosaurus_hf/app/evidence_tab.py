"""A claim, evidence and a site in; a likely rating, and the evidence ranked with its stances, out."""

import gradio as gr

from ..posts.records import Row
from .examples import EVIDENCE
from .models import Models
from .typed_text import MAX_LINES, read_claim, read_evidence
from .wiring import connect, render, result_panel


def add_evidence_tab(models: Models) -> None:
    def verify(claim: str, evidence: str, site: str) -> Row:
        """The claim's likely rating on the site's scale. `evidence` has a passage a line, then its address if any."""
        claim = read_claim(claim)
        [rating] = models.verifier.verify([{"claim": claim, "evidence": read_evidence(evidence)}], site=site)
        passages = [passage for passage in rating["evidence"] if passage["snippet"]]
        stances = models.scorer.predict([{"claim": claim, "text": passage["snippet"]} for passage in passages])
        for passage, stance in zip(passages, stances, strict=True):
            passage.update(stance)
        return rating

    def show(claim: str, evidence: str, site: str) -> str:
        rating = verify(claim, evidence, site)
        return render("rating.html", rating=rating, site=models.site_names[rating["site"]], colours=models.colours)

    with gr.Tab("Claim and evidence"), gr.Row():
        left, right = gr.Column(scale=2), gr.Column(scale=3)
        with right:
            panel = result_panel("Give a claim and some evidence, or pick an example, to see what to read first.")
        with left:
            claim = gr.Textbox(label="Claim to rate", placeholder="One sentence that could be true or false")
            evidence = gr.Textbox(
                "",
                label="Evidence",
                info=f"One passage a line, up to {MAX_LINES}. A line may end with its web address.",
                lines=7,
                max_lines=14,
            )
            site = gr.Dropdown(
                sorted(models.site_names.values()),
                value=models.site_names[models.find_site(None)],
                label="Site",
                info="The fact-checker whose rating scale to use.",
                allow_custom_value=True,  # the API also takes a site's code
            )
            connect(
                "verify",
                [claim, evidence, site],
                button=gr.Button("Weigh the evidence", variant="primary"),
                examples=EVIDENCE,
                show=show,
                shown_in=[panel],
                answer=verify,
                answer_kinds=[gr.JSON(label="rating", visible=False)],
            )
