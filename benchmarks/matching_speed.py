"""Times the whole of `classify --claims` over real tweets and 300 claims, in this checkout and in an earlier one.

    git worktree add ../earlier COMMIT
    python benchmarks/matching_speed.py DATA ../earlier

DATA holds the built checkthat21 and checkthat22. The tweets are CheckThat! 2021's English dev tweets, each about one of
the claims, and CheckThat! 2022's, which are about none. No run finds vectors in a cache. The hours for a million
are extrapolated from the time beyond a run on one tweet, so they hold for a file with this share of related ones.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from matching_data import checkthat, sample, table

from stanceosaurus_hf.terminal import markdown_table

CLAIMS = 300


def write_inputs(data: Path, folder: Path, unrelated: int) -> dict[str, set[str]]:
    """Gives each related tweet's claims."""
    task = checkthat(data, "english", "validation")
    truth = {post: {task.claims[n] for n in own} for post, own in zip(task.posts, task.truth, strict=True)}
    claims = list(dict.fromkeys([*sorted(set().union(*truth.values())), *sample(task.claims, CLAIMS)]))[:CLAIMS]
    others = sample(table(data, "checkthat22", "english-checkworthy", "test").text, unrelated)
    others += sample(table(data, "checkthat22", "english-checkworthy", "validation").text, unrelated - len(others))
    pd.DataFrame({"claim_id": claims, "claim": claims}).to_csv(folder / "claims.csv", index=False)
    pd.DataFrame({"text": [*truth, *others]}).to_csv(folder / "posts.csv", index=False)
    pd.DataFrame({"text": [*truth][:1]}).to_csv(folder / "one.csv", index=False)
    return truth


def classify(checkout: Path, folder: Path, posts: str) -> tuple[float, pd.DataFrame]:
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "results.jsonl")
        command = ["-m", "stanceosaurus_hf", "classify", posts, "--claims", "claims.csv", "-o", output, "--quiet"]
        settings = os.environ | {"PYTHONPATH": str(checkout.resolve()), "HF_ASSETS_CACHE": scratch}
        started = time.perf_counter()
        subprocess.run([sys.executable, *command], cwd=folder, env=settings, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started, pd.read_json(output, lines=True)


def run(checkout: Path, folder: Path, truth: dict[str, set[str]]) -> list:
    start_up = min(classify(checkout, folder, "one.csv")[0] for _ in range(2))
    seconds, rows = classify(checkout, folder, "posts.csv")
    hours = (seconds - start_up) / (rows.text.nunique() - 1) * 1_000_000 / 3600
    pairs = rows[rows.status == "classified"]
    found = {pair.text for pair in pairs.itertuples() if pair.claim_id in truth.get(pair.text, ())}
    return [
        checkout,
        rows.text.nunique(),
        len(pairs),
        f"{len(found) / len(truth):.1%}",
        f"{seconds:.0f}",
        f"{hours:.1f}",
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("earlier", type=Path)
    parser.add_argument("--unrelated", type=int, default=200, help="how many tweets are about none of the claims")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        true_claims = write_inputs(args.data, Path(name), args.unrelated)
        lines = [run(checkout, Path(name), true_claims) for checkout in (Path(__file__).parents[1], args.earlier)]
    header = ["Checkout", "Tweets", "Pairs classified", "Related tweets found", "Seconds", "Hours for a million"]
    print(markdown_table(header, lines))
