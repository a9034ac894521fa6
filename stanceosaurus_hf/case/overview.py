"""A case in numbers: its counts, its estimates, and what it has learnt."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..notes import collecting, note
from ..posts.claims import claim_notes
from ..progress import Progress
from .columns import case_columns
from .folder.claims import active_claims
from .folder.database import Folder
from .results import Results
from .review.counts import SMALLEST_SAMPLE
from .review.learning import FEWEST_REVIEWS, Gain
from .review.sheets import overwrite_guard
from .review.state import Estimate, learnt_state
from .summary import Summary
from .updating import MODEL_CHANGED, is_unfinished
from .writing import write_results

_PARTIAL_ESTIMATES_NAMED = 5


@dataclass
class Overview:
    """A case in numbers. A row that a person has labelled counts under that label."""

    summary: Summary
    reviewed: int = 0  # rows, copies among them
    gains: list[Gain] = field(default_factory=list)  # one for each model that has enough reviews to learn from
    estimates: list[Estimate] = field(default_factory=list)

    def about_learning(self) -> list[str]:
        if self.reviewed and not self.gains:
            return [f"The case starts to learn once {FEWEST_REVIEWS} different posts have been reviewed."]
        return list(map(str, self.gains))

    def about_counts(self) -> str:
        if self.estimates:
            return "Print the estimates, which allow for the model's errors; the other counts do not."
        whose = "the model's, but for the reviewed posts" if self.reviewed else "the model's"
        return f"These counts are {whose}. A random sample of {SMALLEST_SAMPLE} reviews or more gives corrected ones."


def show_case(
    folder: Folder, output: str | Path | None, report: str | Path | None, first_rows: int, progress: Progress
) -> Overview:
    guard = overwrite_guard(folder, [output, report])
    state = learnt_state(folder)
    results, estimates = Results(folder, state), state.estimates(active_claims(folder))
    overview = Overview(Summary([]), int(np.count_nonzero(state.truth >= 0)), state.gains, estimates)
    partial = [str(estimate) for estimate in estimates if estimate.later][:_PARTIAL_ESTIMATES_NAMED]
    with collecting() as notes:
        note(*claim_notes(list(results.claims.values())))
        if is_unfinished(folder):
            note("an addition is unfinished; if it is not running, `stanceosaurus case add` finishes it")
            note(*[MODEL_CHANGED] * folder.setting("model_changed", False))
        overview.summary = write_results(
            results,
            case_columns(results),
            output,
            report,
            guard=guard,
            report_notes=lambda: [*notes.texts, *overview.about_learning(), *partial],
            first_rows=first_rows,
            progress=progress,
            title=folder.path.resolve().name,
            last_addition=results.last_addition,
            estimates={estimate.claim: estimate.counts for estimate in estimates if not estimate.later},
            random_reviews=max((estimate.sample for estimate in estimates), default=0),
        )
    overview.summary.notes = notes.texts
    return overview
