"""From what the user names to the repos that would be made. Nothing here reaches the Hub."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ..corpora.build import write_ids_only
from ..corpora.catalogue import corpus_names
from ..corpora.manifest import MANIFEST_NAME, read_manifest
from ..pretrained.loading import bundled_models, load_config
from .repos import (
    DATASET,
    DEMO_SPACE,
    METRIC,
    METRIC_SPACE,
    MODEL,
    Kind,
    Repo,
    write_dataset,
    write_demo,
    write_metric,
    write_model,
)

# It has a repo of its own, so that making it public never shows a history with tweet text.
IDS_ONLY = "stanceosaurus-ids"
_SPACES = {
    "metric": Repo(METRIC_SPACE, METRIC, write_metric),
    "demo": Repo(DEMO_SPACE, "stanceosaurus-demo", write_demo),
}


@dataclass(frozen=True)
class DataChoices:
    ids_only: bool = False
    allow_tweet_text: bool = False
    allow_unlicensed: bool = False


@dataclass
class Plan:
    repos: list[Repo] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)  # One sentence for each dataset that needs a flag.


class _RestrictedError(ValueError):
    pass


def make_plan(targets: Sequence[str], data_dir: Path, choices: DataChoices, name: str | None = None) -> Plan:
    """A restricted dataset is an error when it is named, and is held back when it comes with "all"."""
    plan = Plan()
    for target in dict.fromkeys(targets):
        if target != "all":
            plan.repos.append(_repo(target, choices))
            continue
        plan.repos += [*(_model(model) for model in bundled_models()), *_SPACES.values()]
        for manifest in sorted(data_dir.glob(f"*/{MANIFEST_NAME}")):
            try:
                plan.repos.append(_dataset(manifest.parent, choices))
            except _RestrictedError as error:
                plan.held_back.append(str(error))
    if name is not None:
        if len(plan.repos) != 1 or plan.repos[0].kind is METRIC_SPACE:
            raise ValueError(f"--name renames one model, dataset or the demo; the metric loads only as {METRIC}.")
        plan.repos = [replace(plan.repos[0], name=name)]
    for (_, repo_name), count in Counter((repo.kind.repo_type, repo.name) for repo in plan.repos).items():
        if count > 1:
            raise ValueError(f"Two things would go to the repo {repo_name}: publish one of them alone, with --name.")
    # What is linked to goes up before what links to it.
    plan.repos.sort(key=lambda repo: [DATASET, MODEL, METRIC_SPACE, DEMO_SPACE].index(repo.kind))
    return plan


def usual_repos() -> list[tuple[Kind, str, str | None]]:
    """The kind, name and corpus of each repo that an earlier `publish` may have made."""
    return [
        *((DATASET, corpus, corpus) for corpus in corpus_names()),
        (DATASET, IDS_ONLY, "stanceosaurus"),
        *((MODEL, _model(model).name, None) for model in bundled_models()),
        *((space.kind, space.name, None) for space in _SPACES.values()),
    ]


def _repo(target: str, choices: DataChoices) -> Repo:
    if target in _SPACES:
        return _SPACES[target]
    if target in bundled_models():
        return _model(target)
    if Path(target, MANIFEST_NAME).is_file():
        return _dataset(Path(target), choices)
    if Path(target, "config.json").is_file():
        load_config(target)
        return _model(target)
    known = ", ".join(["all", *bundled_models(), *_SPACES])
    raise ValueError(f"Cannot publish {target!r}: give the folder of a model or a built dataset, or one of {known}.")


def _model(model: str) -> Repo:
    name = f"stanceosaurus-{model}" if model in bundled_models() else Path(model).resolve().name
    return Repo(MODEL, re.sub(r"[^A-Za-z0-9_.]+", "-", name).strip("-."), partial(write_model, model))


def _dataset(folder: Path, choices: DataChoices) -> Repo:
    manifest = read_manifest(folder)
    has_ids_form = manifest.name == "stanceosaurus"
    strip_text = has_ids_form and choices.ids_only
    holds_tweet_text = manifest.holds_tweet_text and not strip_text
    obstacles = []
    if holds_tweet_text and not choices.allow_tweet_text:
        remedy = "--ids-only or --allow-tweet-text" if has_ids_form else "--allow-tweet-text"
        obstacles.append(f"holds tweet text, which X's terms restrict (add {remedy})")
    if manifest.licence is None and not choices.allow_unlicensed:
        obstacles.append("has no stated licence (add --allow-unlicensed if you may pass it on)")
    if obstacles:
        raise _RestrictedError(f"{folder} {' and '.join(obstacles)}.")
    name = IDS_ONLY if has_ids_form and not holds_tweet_text else manifest.name
    return Repo(DATASET, name, partial(write_ids_only if strip_text else write_dataset, folder), manifest.name)
