"""What a claim's evidence says, in the words that the desk, the report and the terminal share."""

from dataclasses import dataclass

from ..posts.records import Row

_MEANINGS = {
    "supported": "The evidence given supports the claim.",
    "refuted": "The evidence given contradicts the claim.",
    "conflicting": "The evidence given has passages on both sides.",
    "insufficient": "The evidence given does not settle the claim.",
}
CAVEAT = "This is a model's reading, not a verdict, and it does not know which sources to trust."
NOT_WEIGHED = "The evidence has not been weighed since it or the claim changed."


@dataclass(frozen=True)
class Finding:
    label: str  # supported, refuted, conflicting or insufficient
    confidence: float
    is_uncertain: bool
    quotations: list[Row]  # as `deciding_sentences` of `verify`
    warnings: list[str]

    @property
    def meaning(self) -> str:
        return _MEANINGS[self.label]


@dataclass(frozen=True)
class Piece:
    """One piece of evidence, without its text. No other ever gets its number."""

    number: int
    source: str  # an address or a file's name; for a typed passage, whatever the person gave
    is_typed: bool
    added_by: str
    added_at: str
    notes: list[str]  # on what could not be read

    @property
    def name(self) -> str:
        return f"A typed passage{f' from {self.source}' * bool(self.source)}" if self.is_typed else self.source


@dataclass(frozen=True)
class Evidence:
    """A claim's. It has no finding without pieces, or until they have been weighed against its present wording."""

    claim: int
    wording: str
    pieces: list[Piece]
    finding: Finding | None
