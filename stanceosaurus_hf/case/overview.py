"""A case in numbers: its counts, its estimates, and what it has learnt."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..notes import collecting, note
from ..posts.claims import claim_notes
from ..progress import Progress
from ..report.findings import Evidence
from ..report.tally import counted
from .columns import case_columns
from .folder.evidence import all_evidence
from .folder.files import Folder
from .reader.answers import ReaderAgreement
from .reader.learning import Lesson
from .results import Results
from .review.corrections import overwrite_guard
from .review.decisions import Agreement
from .review.estimates import Estimate, estimates, reviews_needed
from .review.learning import FEWEST_REVIEWS, Gain
from .review.state import learnt_state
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
    agreement: Agreement | None = None  # where several people have read the same posts
    reviews_needed: int = 0  # for a first estimate of all claims together, or to cover the posts added since
    reader_agreement: ReaderAgreement | None = None  # where a reader has answered
    lessons: list[Lesson] = field(default_factory=list)  # from its answers
    evidence: list[Evidence] = field(default_factory=list)  # of each claim that has any

    def about_reviewers(self) -> list[str]:
        disputed = f"{counted(self.summary.disputed, 'row')} that people dispute may be on either side until settled."
        return [disputed] * bool(self.summary.disputed) + [str(self.agreement)] * bool(self.agreement)

    def about_reader(self) -> list[str]:
        return [str(each) for each in (self.reader_agreement, *self.lessons) if each]

    def about_learning(self) -> list[str]:
        if self.reviewed and not self.gains:
            return [f"The case starts to learn once {FEWEST_REVIEWS} different posts have been reviewed."]
        return list(map(str, self.gains))

    def about_counts(self) -> str:
        if any(estimate.claim is None or not estimate.is_census for estimate in self.estimates):
            more = f" About {counted(self.reviews_needed, 'more review')} would cover every post."
            advice = "Print the estimates, which allow for the model's errors; the other counts do not."
            return advice + more * bool(self.reviews_needed)
        whose = self.summary.whose + ", but for the reviewed posts" * bool(self.reviewed)
        more = f" About {counted(self.reviews_needed, 'more review')} would give corrected ones."
        return f"These counts are {whose}." + more * bool(self.reviews_needed)


def show_case(
    folder: Folder, output: str | Path | None, report: str | Path | None, first_rows: int, progress: Progress
) -> Overview:
    guard = overwrite_guard(folder, [output, report])
    state = learnt_state(folder)
    results, found, reviewed = Results(folder, state), estimates(state), int(np.count_nonzero(state.truth >= 0))
    overview = Overview(Summary([]), reviewed, state.gains, found, state.agreement(), reviews_needed(state))
    overview.evidence = all_evidence(folder)
    if state.reader.by_index:
        overview.reader_agreement, overview.lessons = state.reader_agreement(), state.lessons
    partial = [str(estimate) for estimate in found if estimate.later][:_PARTIAL_ESTIMATES_NAMED]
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
            report_notes=lambda: [
                *notes.texts,
                *overview.about_reader(),
                *overview.about_learning(),
                *[str(overview.agreement)] * bool(overview.agreement),
                *partial,
            ],
            first_rows=first_rows,
            progress=progress,
            title=folder.path.resolve().name,
            last_addition=results.last_addition,
            estimates={estimate.claim: estimate.counts for estimate in found if not estimate.later},
            samples={estimate.claim: estimate.sample for estimate in found},
            random_reviews=int(np.count_nonzero(state.drawn)),
            evidence=overview.evidence,
        )
    overview.summary.notes = notes.texts
    return overview
