"""How quickly the desk answers on a large case: at rest, and while an addition runs and five people review.

    python benchmarks/desk_latency.py FOLDER --build    # makes the case, once
    python benchmarks/desk_latency.py FOLDER

Posts are random words by 5,000 accounts, a fifth of them reposts, and half are on one claim of 50. The tiny model of
scale.py stands in for the encoder. The desk runs as `stanceosaurus serve`, and the addition is an upload to it.
"Answer, and the next post" is the whole wait after a key: saving the answer, and fetching the next page.
"""

import argparse
import csv
import random
import re
import shutil
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
from desk_upload import is_adding, outcome, served, upload
from scale import CLAIMS, FIRST_ID, WORDS, save_tiny_models

from stanceosaurus_hf.case.case import Case
from stanceosaurus_hf.terminal import markdown_table

REVIEWERS, FIRST_REVIEWS, SECONDS_TO_READ = 5, 200, 2
CASE = "/cases/large"
PAGES = {
    "Claims": CASE,
    "The largest claim": f"{CASE}/claims/1",
    "The same, for a week": f"{CASE}/claims/1?since=2025-03-08&until=2025-03-14",
    "Posts": f"{CASE}/posts",
    "Posts, by words and side": f"{CASE}/posts?words=word12+word7&side=supporting&order=reach",
    "Posts, by author": f"{CASE}/posts?author=account7",
    "A thread": f"{CASE}/posts/1",
    "Your answers": f"{CASE}/review/answers",
    "Disputed": f"{CASE}/review/disputes",
}
Timings = dict[str, list[float]]


def write_posts(path: Path, numbers: range) -> None:
    chance, texts = random.Random(numbers.start), []
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "parent_id", "created_at", "author", "shares", "claim", "text"])
        for number in numbers:
            author, claim = f"account{chance.randrange(5000)}", chance.choice([CLAIMS[0], chance.choice(CLAIMS)])
            if texts and chance.random() < 0.2:
                claim, text = chance.choice(texts)
            else:
                text = " ".join(chance.choices(WORDS, k=chance.randint(6, 30)))
                texts.append((claim, f"RT @{author}: {text}"))
            parent = FIRST_ID + chance.randrange(number) if number and chance.random() < 0.3 else ""
            date = f"2025-03-{chance.randint(1, 28):02}T{chance.randrange(24):02}:00:00Z"
            shares = int(chance.paretovariate(1)) - 1
            writer.writerow([FIRST_ID + number, parent, date, author, shares, claim if number else CLAIMS[0], text])


def build(folder: Path, posts: int) -> None:
    save_tiny_models(folder)
    write_posts(folder / "old.csv", range(posts))
    write_posts(folder / "new.csv", range(posts, posts + posts // 2))
    case, chance = Case(folder / "built"), random.Random(0)
    case.add(folder / "old.csv", model=folder / "model")
    sides = ("supporting", "refuting", "other")
    case.review([row | {"corrected_stance": chance.choice(sides)} for row in case.to_review(FIRST_REVIEWS)])


def timed(timings: Timings, name: str, request: Callable[[], httpx.Response]) -> httpx.Response:
    started = time.perf_counter()
    response = request().raise_for_status()
    timings[name].append(1000 * (time.perf_counter() - started))
    return response


def review(client: httpx.Client, timings: Timings, stop: threading.Event, seed: int) -> None:
    chance, page = random.Random(seed), client.get(f"{CASE}/review")
    while not stop.wait(chance.uniform(0.5, 1.5) * SECONDS_TO_READ):
        form = {"token": re.findall(r'name="token" value="([^"]+)', page.text)[0]}
        form["answer"] = chance.choice(["supporting", "refuting", "other"])
        page = timed(timings, "Answer, and the next post", lambda: client.post(f"{CASE}/review", data=form))  # noqa: B023


def measure(reader: httpx.Client, reviewers: list[httpx.Client], goes_on: Callable[[], bool]) -> Timings:
    timings, stop = defaultdict(list), threading.Event()
    with ThreadPoolExecutor(REVIEWERS) as pool:
        reviewing = [pool.submit(review, client, timings, stop, seed) for seed, client in enumerate(reviewers)]
        try:
            while goes_on() or not timings["Claims"]:
                for name, path in PAGES.items():
                    timed(timings, name, lambda: reader.get(path))  # noqa: B023
                    time.sleep(0.5)
                timed(timings, "The next post", lambda: reader.get(f"{CASE}/review"))
        finally:
            stop.set()
    for each in reviewing:
        each.result()
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--build", action="store_true")
    parser.add_argument("--posts", type=int, default=100_000, help="with --build; half as many again are added")
    parser.add_argument("--seconds", type=float, default=60, help="at rest")
    args = parser.parse_args()
    if args.build:
        build(args.folder, args.posts)
        return
    shutil.rmtree(cases := args.folder / "cases", ignore_errors=True)
    shutil.copytree(args.folder / "built", case := cases / "large")
    with served(cases) as client_of:
        reader, *reviewers = (client_of(f"Reviewer {number}") for number in range(1 + REVIEWERS))
        started = time.perf_counter()
        reader.get(CASE).raise_for_status()
        print(f"Opening the case: {time.perf_counter() - started:.1f} s, once")

        end = time.monotonic() + args.seconds
        at_rest = measure(reader, reviewers[:1], lambda: time.monotonic() < end)
        upload(reader, case, args.folder / "new.csv")
        started = time.perf_counter()
        busy = measure(reader, reviewers, lambda: is_adding(case) or "job-reading" in reader.get(f"{CASE}/work").text)
        print(f"The addition: {outcome(case)} It took {time.perf_counter() - started:.0f} s.")

        print(f"Meanwhile: {len(busy['Claims'])} of each page, and {len(busy['Answer, and the next post'])} answers.")

    def cells(times: list[float]) -> list[str]:
        return [f"{value:.0f}" for value in np.percentile(times, [50, 95])]

    rows = [[name, *cells(at_rest[name]), *cells(busy[name]), f"{max(busy[name]):.0f}"] for name in sorted(busy)]
    print(markdown_table(["ms", "At rest: median", "95%", "Busy: median", "95%", "slowest"], rows))


if __name__ == "__main__":
    main()
