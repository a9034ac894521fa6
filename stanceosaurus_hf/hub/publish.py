"""Pushes a plan's repos to the Hub, one commit each."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import RepositoryNotFoundError
from huggingface_hub.utils import validate_repo_id

from .. import __version__
from .links import Link, link_card
from .plan import usual_repos
from .repos import Repo


def preview(repos: Sequence[Repo], namespace: str) -> Iterator[tuple[Link, dict[str, int]]]:
    """Each repo with the size of each of its files, which are really made. Nothing is sent."""
    links = _links(repos, namespace)
    for repo, link in zip(repos, links, strict=True):
        with _staged(repo, link, links) as folder:
            files = sorted(path for path in folder.rglob("*") if path.is_file())
            yield link, {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}


def publish(repos: Sequence[Repo], namespace: str | None, public: bool) -> Iterator[tuple[Link, bool]]:
    """Yields each repo once it is up, and whether it changed. An error says what went up and what did not."""
    api, done = HfApi(), 0
    try:
        if get_token() is None:
            raise ValueError("There is no Hugging Face token: run `hf auth login`, or set HF_TOKEN.")
        namespace = namespace or api.whoami()["name"]
        links = _links(repos, namespace)
        for link in links:
            _check_earlier_repo(api, link, public)
        family = list(dict.fromkeys([*links, *_published_earlier(api, namespace, public)]))
        for repo, link in zip(repos, links, strict=True):
            with _staged(repo, link, family) as folder:
                changed = _push(api, link, folder, public)
            done += 1
            yield link, changed
    # The Hub's clients raise many kinds of error, and the user needs the account of what went up after any of them.
    except Exception as error:
        cause = " ".join(str(error).split()).rstrip(".") or type(error).__name__
        went_up, left = (", ".join(repo.name for repo in part) or "nothing" for part in (repos[:done], repos[done:]))
        raise OSError(f"{cause}. Went up: {went_up}. Did not: {left}. It is safe to run the command again.") from error


def _links(repos: Sequence[Repo], namespace: str) -> list[Link]:
    links = [Link(repo.kind, f"{namespace}/{repo.name}", repo.corpus) for repo in repos]
    for link in links:
        validate_repo_id(link.repo_id)
    return links


@contextmanager
def _staged(repo: Repo, link: Link, family: Sequence[Link]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "repo")
        repo.write(folder)
        link_card(folder, link, family)
        yield folder


def _look_up(api: HfApi, link: Link) -> tuple[bool, set[str]] | None:
    """Whether the repo is private, and its files. None if there is no such repo."""
    try:
        info = api.repo_info(link.repo_id, repo_type=link.kind.repo_type)
    except RepositoryNotFoundError:
        return None
    return bool(info.private), set(api.list_repo_files(link.repo_id, repo_type=link.kind.repo_type))


def _check_earlier_repo(api: HfApi, link: Link, public: bool) -> None:
    if (found := _look_up(api, link)) is None:
        return
    is_private, files = found
    # The Hub puts these two in a new repo.
    if link.kind.own_file not in files and files - {".gitattributes", "README.md"}:
        raise ValueError(f"{link.repo_id} exists and holds something else: choose another --name or --namespace.")
    if not is_private and not public:
        raise ValueError(f"{link.repo_id} is public: add --public to update it, or choose another --name.")


def _published_earlier(api: HfApi, namespace: str, public: bool) -> Iterator[Link]:
    """So that repos published one at a time are linked too. A public card names no private repo."""
    for kind, name, corpus in usual_repos():
        link = Link(kind, f"{namespace}/{name}", corpus)
        is_private, files = _look_up(api, link) or (True, set())
        if kind.own_file in files and not (public and is_private):
            yield link


def _push(api: HfApi, link: Link, folder: Path, public: bool) -> bool:
    repo_id, repo_type = link.repo_id, link.kind.repo_type
    sdk = "gradio" if repo_type == "space" else None
    api.create_repo(repo_id, repo_type=repo_type, private=not public, exist_ok=True, space_sdk=sdk)
    before = api.repo_info(repo_id, repo_type=repo_type)
    commit = api.upload_folder(
        repo_id=repo_id,
        repo_type=repo_type,
        folder_path=folder,
        delete_patterns=list(link.kind.stale_files),
        commit_message=f"Publish with stanceosaurus-hf {__version__}",
    )
    if opened := public and bool(before.private):
        api.update_repo_settings(repo_id, repo_type=repo_type, private=False)
    return opened or commit.oid != before.sha
