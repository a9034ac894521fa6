"""Claims' figures in the shape that the report has them, from a `View` and so without reading every post."""

from collections.abc import Iterable

import numpy as np

from ...posts.claims import Claim
from ...posts.recent import Dates, Trend
from ...posts.records import Row
from ...report.sides import SIDE_UNKNOWN, featured_sides
from ...report.spread import Account
from ...report.tally import ClaimTally, counted
from ...report.timeline import Timeline
from ..review.estimates import estimate, reviews_needed
from ..review.state import ReviewState
from .catalogue import NOBODY, UNDATED
from .view import Search, View

_LISTED = 5  # posts and accounts, for each side


def ranked_claims(view: View) -> list[ClaimTally]:
    """Every claim with its counts, the one whose supporting posts reached furthest first. See `add_estimates`."""
    claims = _counted(view, view.results.claims, view.pairs(Search()))
    return sorted(claims, key=lambda claim: (-claim.reach["supporting"], -claim.reach.total(), claim.number))


def add_estimates(view: View, claims: Iterable[ClaimTally], within: np.ndarray | None = None) -> None:
    """An estimate that leaves out later posts cannot stand for its claim."""
    for claim in claims:
        if claim.reviewed and (found := estimate(view.state, claim.number, within)) and not found.later:
            claim.estimate, claim.sample = found.counts, found.sample


def claim_figures(view: View, search: Search) -> ClaimTally:
    """Those of the search's claim, on its days. A listed post has its `number` and its `copies`."""
    if search.claim not in view.results.claims:
        raise ValueError(f"the case has no claim {search.claim}; it may have been merged or removed")
    pairs = view.pairs(search)
    [claim] = _counted(view, {search.claim: view.results.claims[search.claim]}, pairs)
    add_estimates(view, [claim], pairs if search.since or search.until else None)
    posts = {side: view.places[pairs & view.on_side(side)] for side in (*view.sides, SIDE_UNKNOWN)}
    times = {side: _dated(view.catalogue.times[places]) for side, places in posts.items()}
    if len(every := np.concatenate(list(times.values()))):
        claim.timeline = Timeline(int(every.min()), int(every.max()))
        for side in times:
            claim.timeline.add_array(side, times[side])
    for side in featured_sides(view.sides):
        claim.furthest[side] = _furthest(view, posts[side], claim.number)
        claim.accounts[side] = _leading_accounts(view, posts[side])
    return claim


def what_reviews_buy(state: ReviewState, claim: int | None) -> str:
    """A sentence or two, or nothing if reviews would change no count."""
    found = estimate(state, claim)
    if found is None or found.later:
        if not (needed := reviews_needed(state, None, claim)):
            return ""
        more = f"About {counted(needed, 'more review')} will"
        if found is None:
            return f"{more} correct the counts for the model's errors."
        counts = " and ".join(
            f"{count:,} {side} ({low:,} to {high:,})" for side, (count, low, high) in found.counts.items()
        )
        return (
            f"Without the newest {counted(found.later, 'post')}, the corrected counts are {counts}. {more} cover all."
        )
    if not found.margin:
        return "Every post has been read, so the counts are exact."
    now, wanted = f"The margin of error is about ±{counted(found.margin, 'post')}.", found.margin * 2 // 3
    needed = reviews_needed(state, wanted, claim)
    return f"{now} About {counted(needed, 'more review')} will narrow that to ±{wanted:,}." if needed else now


def _dated(times: np.ndarray) -> np.ndarray:
    return times[times != UNDATED]


def _counted(view: View, claims: dict[int, Claim], pairs: np.ndarray) -> list[ClaimTally]:
    state, catalogue, size = view.state, view.catalogue, max(claims, default=0) + 1

    def by_claim(mask: np.ndarray, weights: np.ndarray | None = None) -> list[int]:
        chosen = np.flatnonzero(pairs & mask)
        of_posts = None if weights is None else weights[view.places[chosen]]
        return np.bincount(state.claims[chosen], of_posts, size).astype(int).tolist()

    tallies = [ClaimTally(each.text, each.rating, each.url, each.remark, number) for number, each in claims.items()]
    for side in (*view.sides, SIDE_UNKNOWN):
        counts, reach = by_claim(mask := view.on_side(side)), by_claim(mask, catalogue.reach)
        for claim in tallies:
            claim.sides[side], claim.reach[side] = counts[claim.number], reach[claim.number]
    irrelevant, reviewed = by_claim(view.is_irrelevant), by_claim(state.truth >= 0)
    last, period = _recent_period(view)
    ages = (last - np.maximum(np.append(catalogue.times, 0)[view.places], 0)) // max(period, 1)
    recent, before = (by_claim(view.on_side("supporting") & (ages == age)) for age in (0, 1))
    for claim in tallies:
        claim.irrelevant, claim.reviewed = irrelevant[claim.number], reviewed[claim.number]
        claim.trend = Trend(recent[claim.number], before[claim.number], period) if period else None
    return tallies


def _recent_period(view: View) -> tuple[int, int]:
    """Its end and its length, which is 0 if there is none."""
    catalogue, dates = view.catalogue, Dates()
    is_new = catalogue.additions == catalogue.additions.max(initial=0)
    for new in (False, True):
        if len(times := _dated(catalogue.times[is_new == new])):
            dates.add(int(times.min()), new)
            dates.add(int(times.max()), new)
    return dates.last, dates.recent_period()


def _leading(amounts: np.ndarray) -> list[int]:
    """The places of the largest, without those of 0."""
    some = np.flatnonzero(amounts)
    return some[np.argsort(-amounts[some], kind="stable")[:_LISTED]].tolist()


def _furthest(view: View, posts: np.ndarray, claim: int) -> list[Row]:
    catalogue, rows = view.catalogue, []
    wordings = catalogue.wordings[posts]
    for wording in _leading(np.bincount(wordings, catalogue.reach[posts])):
        copies = posts[wordings == wording]
        times = catalogue.times[copies]
        earliest = copies[np.lexsort((catalogue.is_repost[copies], times, times == UNDATED))[0]]
        for number, found in view.listed([catalogue.numbers[earliest]]):
            rows += [row | {"number": number, "copies": len(copies)} for row in found if row["claim_number"] == claim]
    return rows


def _leading_accounts(view: View, posts: np.ndarray) -> list[Account]:
    """An account gets the reach of its own posts, and 1 for each repost that it makes."""
    catalogue, size = view.catalogue, len(view.catalogue.accounts)
    reposts = np.bincount(catalogue.authors[posts[catalogue.is_repost[posts]]], minlength=size)
    own = np.bincount(catalogue.sources[posts], catalogue.originals[posts], size)
    reach = np.bincount(catalogue.sources[posts], catalogue.reach[posts], size) + reposts
    reach[NOBODY] = 0
    return [
        Account(*catalogue.accounts[place], int(own[place]), int(reposts[place]), int(reach[place]))
        for place in _leading(reach)
    ]
