"""Pairs the posts that have changed with claims, and scores the pairs that lack a score.

The work still to do is itself stored, so any later command finishes what an interrupted one began.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from .. import __version__
from ..inference.retrieval.embedder import SentenceEncoder
from ..labels import answer_labels
from ..notes import note
from ..posts.records import Row
from ..progress import Progress
from .folder.backup import back_up_case
from .folder.claims import MATCHED, active_claims, pair_all_again
from .folder.files import Folder
from .folder.json_cells import to_json
from .folder.lots import draw_lots
from .folder.reviews import labels_in_use
from .folder.threads import gather_threads
from .identity import digest
from .pairing import Matcher, find_posts_of_new_claims, match_threads, pair_threads
from .workers import Predict, Workers, in_this_process, run_tasks

if TYPE_CHECKING:
    from ..inference.stance.scorer import StanceScorer
    from .classify import ScorerSettings

MODEL_CHANGED = "the model has changed, so every post is classified again; the reviews are kept"

_REUSE_SCORES = """
UPDATE pairs SET question = NULL, score = scores.number FROM scores
WHERE score IS NULL AND scores.key = pairs.key AND model = ?
"""
# In the order of the keys, a commit adds to one end of the scores' index, and need not write all of it again.
_UNSCORED = """
SELECT key, (SELECT question FROM pairs WHERE rowid = pair)
FROM (SELECT key, min(pair) AS pair FROM unscored GROUP BY key) ORDER BY key
"""
_GIVE_SCORE = "UPDATE pairs SET question = NULL, score = ? WHERE rowid IN (SELECT pair FROM unscored WHERE key = ?)"


def may_pair_any_post(folder: Folder) -> bool:
    return bool(folder.setting("all_unpaired") or folder.value("SELECT 1 FROM claims_to_match"))


def is_unfinished(folder: Folder) -> bool:
    unpaired = may_pair_any_post(folder) or folder.value("SELECT 1 FROM unpaired")
    return bool(unpaired or folder.value("SELECT 1 FROM pairs WHERE score IS NULL"))


class Update:
    """`post_cache` names a file for the posts' vectors, which only this process can fill.

    A temporary case keeps the states that learning needs only if it `learns`.
    """

    def __init__(
        self,
        folder: Folder,
        settings: ScorerSettings,
        progress: Progress,
        post_cache: Path | None,
        workers: Workers = in_this_process,
        learns: bool = False,
    ) -> None:
        self._folder, self._settings, self._progress, self._workers = folder, settings, progress, workers
        self._post_cache = post_cache if workers is in_this_process else None
        self._scorer: StanceScorer | None = None
        self._learns = learns or not folder.is_temporary
        self.scored = self.reused = 0  # distinct pairs

    def use_matching(self, changes: Row) -> None:
        before = self._folder.setting("matching", {})
        if changes.items() <= before.items():
            return
        if "encoder" in changes:  # a wrong name must fail now, and not in every later command
            SentenceEncoder(changes["encoder"], self._settings.device).embed(["a post"])
        self._folder.set("matching", before | changes)
        self._folder.database.execute("INSERT OR IGNORE INTO unpaired SELECT number FROM posts")

    def use_model(self, model: str | Path | None = None, scheme: str | None = None) -> StanceScorer:
        """Load the case's model, or change to another."""
        from .weights import fingerprint, is_on_hub, with_full_path  # these load torch

        before = self._settings
        settings = replace(before, model=with_full_path(str(model or before.model)), scheme=scheme or before.scheme)
        scorer = settings.load()
        if is_on_hub(settings.model):
            scorer.predict([{"claim": "a claim", "text": "a post"}])  # fetches the weights
        weights = fingerprint(settings.model, settings.scheme)
        if self._folder.is_temporary:  # one file of results holds one precision's scores
            weights = digest(weights, __version__, astuple(settings), self._learns).hex()
        self._settings = settings
        return self.use_scorer(scorer, weights)

    def use_scorer(self, scorer: StanceScorer, weights: str) -> StanceScorer:
        """Scores from other `weights` are then out of date."""
        folder = self._folder
        # Only a label that this change would take away: one that was saved during an earlier change must not block.
        before = folder.setting("labels", [])
        dropped = {*before, *answer_labels(before)} - {*scorer.labels, *answer_labels(scorer.labels)}
        if lost := dropped and dropped & labels_in_use(folder):
            raise ValueError(
                f"the reviews use the label {min(lost)!r}, which this model and scheme lack; "
                "keep to the case's labels, or start another case"
            )
        with folder.database:
            if folder.setting("fingerprint", weights) != weights:
                folder.database.execute("UPDATE pairs SET score = NULL")
                pair_all_again(folder)
                folder.set("model_changed", True)  # until the work is done, so that a resumed command says so too
                folder.revise()
            folder.set("model", {"model": self._settings.model, "scheme": self._settings.scheme})
            folder.set("fingerprint", weights)
            folder.set("labels", list(scorer.labels))
            folder.set("review_threshold", scorer.config.review_threshold)
        self._scorer = scorer
        return scorer

    def run(self) -> None:
        self._pair()
        if self._folder.value("SELECT 1 FROM pairs WHERE score IS NULL"):
            scorer = self._scorer or self.use_model()
            self._pair()
            self._score(scorer)
        if self._folder.setting("model_changed"):
            note(MODEL_CHANGED)
        if not self._folder.is_temporary:
            self._tidy_up()

    def _pair(self) -> None:
        folder, claims = self._folder, active_claims(self._folder)
        matched = [stored for stored in claims if stored.scope == MATCHED]
        matcher = Matcher(folder, matched, self._settings.device, self._post_cache, self._workers, self._progress)
        with folder.database:
            find_posts_of_new_claims(matcher)
            if claims and (folder.setting("all_unpaired") or folder.value("SELECT 1 FROM unpaired")):
                gather_threads(folder)
                pair_threads(folder, claims, match_threads(matcher), self._progress)
                folder.revise()
            folder.database.execute("DELETE FROM unpaired")
            folder.set("all_unpaired", False)

    def _score(self, scorer: StanceScorer) -> None:
        from ..modeling.windows import CONTEXT_CUT

        folder, execute = self._folder, self._folder.database.execute
        model, learns = folder.setting("fingerprint"), self._learns
        self.reused = len({score for [score] in execute(f"{_REUSE_SCORES} RETURNING score", (model,))})
        execute("DROP TABLE IF EXISTS temp.unscored")
        execute("CREATE TEMP TABLE unscored AS SELECT key, rowid AS pair FROM pairs WHERE score IS NULL")
        execute("CREATE INDEX unscored_by_key ON unscored (key, pair)")

        def save(key: bytes, result: Row) -> None:
            states = result.pop("states", None)
            if learns and result["warning"] not in (None, CONTEXT_CUT):
                result["always_doubtful"] = True  # however sure learning makes the case of it
            score = execute("INSERT INTO scores VALUES (NULL, ?, ?, ?)", (key, model, to_json(result))).lastrowid
            if learns:  # and shows its results meanwhile
                execute("INSERT INTO states VALUES (?, ?)", (score, states.clip(-6e4, 6e4).astype("<f2").tobytes()))
                execute(_GIVE_SCORE, (score, key))

        load = partial(
            _predictor, (lambda: scorer) if self._workers is in_this_process else self._settings.load, learns
        )
        stage = "Classifying again, as the model has changed" if folder.setting("model_changed") else "Classifying"
        run = partial(self._workers, load)
        self.scored = run_tasks(folder.database, _UNSCORED, run, save, stage, self._progress, self.reused)
        execute(_REUSE_SCORES, (model,))  # all at once, for a temporary case

    def _tidy_up(self) -> None:
        """Unused scores go only now, so that going back from a change of model that failed costs nothing."""
        with self._folder.database as database:
            self._folder.set("model_changed", False)
            database.execute("DELETE FROM released WHERE EXISTS (SELECT 1 FROM pairs WHERE score = released.score)")
            database.execute("DELETE FROM scores WHERE number IN (SELECT score FROM released)")
            database.execute("DELETE FROM states WHERE score IN (SELECT score FROM released)")
            database.execute("DELETE FROM released")
            database.execute("DELETE FROM matches")
            draw_lots(self._folder)
            self._folder.revise()
        back_up_case(self._folder)


def _predictor(load: Callable[[], StanceScorer], states: bool) -> Predict:
    return partial(load().predict, states=states)
