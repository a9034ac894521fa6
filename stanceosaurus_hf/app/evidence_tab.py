"""A claim, evidence and a site in; what the evidence says, each passage's stance and a likely rating out."""

import gradio as gr

from ..inference.verify.ratings import CONFIDENT
from ..labels import known_side
from ..posts.records import Row
from .examples import EVIDENCE
from .models import Models
from .turns import current_turn
from .typed_text import MAX_LINES, read_claim, read_evidence
from .wiring import connect, form_and_result, render


def add_evidence_tab(models: Models) -> None:
    def weigh(claim: str, evidence: str, site: str) -> Row:
        row = {"claim": read_claim(claim), "evidence": read_evidence(evidence)}
        current_turn().say("Weighing the evidence; a new language may first load a model")
        return models.verifier.predict([row], site=site)[0]

    def with_stance_model(rating: Row) -> Row:
        """A stance from the finding model stays, with its side, so that no passage disagrees with the finding."""
        passages = [passage for passage in rating["evidence"] if passage["snippet"]]
        stances = models.scorer.predict([{"claim": rating["claim"], "text": part["snippet"]} for part in passages])
        for passage, stance in zip(passages, stances, strict=True):
            if found := passage.get("stance"):
                side = known_side(found, "other")
                stance |= {"stance": found, "leaning": None, "side": side, "side_confidence": None}
            passage.update(stance)
        return rating

    def verify(claim: str, evidence: str, site: str) -> Row:
        """What the evidence says, and the likely rating on the site's scale. `evidence` has a passage a line."""
        return with_stance_model(weigh(claim, evidence, site))

    def show(claim: str, evidence: str, site: str) -> str:
        rating = weigh(claim, evidence, site)
        if not rating["finding"]:
            rating = with_stance_model(rating)
        site_name = models.site_names[rating["site"]]
        return render("rating.html", rating=rating, confident=CONFIDENT, site=site_name, colours=models.colours)

    with gr.Tab("Claim and evidence"):
        form, panel = form_and_result("Give a claim and some evidence, or pick an example, to see what it says.")
        with form:
            claim = gr.Textbox(label="Claim to check", placeholder="One sentence that could be true or false")
            evidence = gr.Textbox(
                "",
                label="Evidence",
                info=f"One passage a line, up to {MAX_LINES}. Its web address may follow it.",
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
                button="Weigh the evidence",
                examples=EVIDENCE,
                show=show,
                shown_in=[panel],
                answer=verify,
                answer_kinds={"rating": gr.JSON},
            )
