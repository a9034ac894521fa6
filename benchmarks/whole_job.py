"""Seconds and peak memory of each way in, start-up included, on ten posts and on many.

    python benchmarks/whole_job.py [--posts 100000] [--only WORD ...]

Up to 10,000 posts go to the bundled models. More go to scale.py's tiny one, and so show all but the encoder's cost.
The desk's memory leaves out its worker's.
"""

import argparse
import csv
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from scale import FIRST_ID, WORDS, make_tiny_models, run

EXAMPLES = Path(__file__).parents[1] / "examples"
FEW, MOST_FOR_BUNDLED, DEPTH, LONG_WORDS, MANY_CLAIMS = 10, 10_000, 200, 400, 300
CLAIM = "The harbour bridge is closed."
OTHER_LANGUAGES = ["No es verdad, acabo de pasar por allí", "Это неправда, мост открыт", "यह खबर झूठी है", "这是假的"]
ROWS = "import csv, sys; rows = [{'text': row['text']} for row in csv.DictReader(open(sys.argv[1], encoding='utf-8'))]"
SCORER = f"{ROWS}; import stanceosaurus_hf as s; s.StanceScorer(sys.argv[2]).predict(rows, claim={CLAIM!r})"
PIPELINE = f"""{ROWS}; import stanceosaurus_hf as s, transformers
model, tokenizer = s.load_model(sys.argv[2])
transformers.pipeline("stance-detection", model=model, tokenizer=tokenizer)(rows, claim={CLAIM!r})"""
DEMO = f"""import sys, gradio_client as g; from stanceosaurus_hf.app.server import launch
address = launch(sys.argv[2], host="127.0.0.1", wait=False).local_url
g.Client(address, verbose=False).predict(g.handle_file(sys.argv[1]), {CLAIM!r}, api_name="/classify")"""


def write_posts(path: Path, count: int, text: Callable[[int], str], depth: int = 1, first: int = FIRST_ID) -> str:
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = ([first + each, first + each - 1 if each % depth else "", text(each)] for each in range(count))
        csv.writer(file).writerows([["id", "parent_id", "text"], *rows])
    return str(path)


def jobs(folder: Path, count: int) -> Iterator[tuple[str, list[str]]]:
    """Each title, with the arguments for Python. Some go on from an earlier one."""
    chance, is_few = random.Random(0), count <= MOST_FOR_BUNDLED
    words = (EXAMPLES / "monday.csv").read_text("utf-8").replace(",", " ").split() if is_few else WORDS
    words = [word for word in words if word.isalnum() and not word.isdigit()]

    def text(length: int) -> str:
        return " ".join(chance.choices(words, k=length))

    def command(*arguments: object) -> list[str]:
        return ["-m", "stanceosaurus_hf", *map(str, arguments)]

    def classify(posts: str, *more: object) -> list[str]:
        claims = () if "--claims" in more else ("--claim", CLAIM)
        return command("classify", posts, *claims, *more, "--model", model, "--quiet", "--output", folder / "out.csv")

    model, case = "stance" if is_few else str(folder / "model"), folder / f"cases{count}" / "case"
    posts = write_posts(folder / "posts.csv", count, lambda _: text(chance.randint(6, 30)), depth=3)
    yield "`read`", command("read", posts)
    yield "`classify`", classify(posts)
    yield "`classify --report`", classify(posts, "--report", folder / "report.html")
    long = write_posts(folder / "long.csv", count, lambda each: text(12 if each % 10 else LONG_WORDS))
    yield f"`classify`, a tenth with {LONG_WORDS} words", classify(long)
    deep = write_posts(folder / "deep.csv", count, lambda _: text(3), DEPTH)
    yield f"`classify`, short replies up to {DEPTH} deep", classify(deep)
    mixed = write_posts(folder / "mixed.csv", count, lambda _: f"{chance.choice([*OTHER_LANGUAGES, CLAIM])} {text(2)}")
    yield "`classify`, five languages", classify(mixed)
    yield "`case add`", command("case", "add", case, posts, "--claim", CLAIM, "--exhaustive", "--model", model)
    yield "`case claims`", command("case", "claims", case)
    yield "`case show`", command("case", "show", case)
    more = write_posts(folder / "more.csv", count, lambda _: text(chance.randint(6, 30)), 3, FIRST_ID + count)
    yield "The desk, adding as many again", [str(Path(__file__).with_name("desk_upload.py")), str(case), more]
    yield "`StanceScorer`", ["-c", SCORER, posts, model]
    yield "`pipeline`", ["-c", PIPELINE, posts, model]
    (claims := folder / "claims.txt").write_text("\n".join(text(8) for _ in range(MANY_CLAIMS)), "utf-8")
    matcher = () if is_few else ("--matcher", folder / "encoder")
    yield f"`classify`, {MANY_CLAIMS} claims", classify(posts, "--claims", claims, *matcher)
    if is_few:  # discovery_scale.py times the first at length
        yield "`discover`", command("discover", posts)
        yield "The demo's API", ["-c", DEMO, posts, model]
        yield "`verify`, three claims", command("verify", EXAMPLES / "verify_claims.jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--posts", type=int, nargs="+", default=[FEW, 100_000])
    parser.add_argument("--only", nargs="+", default=[""], help="the jobs whose titles have one of these")
    args = parser.parse_args()
    print("| Job | Posts | Seconds | Peak memory, MB |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        make_tiny_models(Path(name))
        for count in args.posts:
            for title, arguments in jobs(Path(name), count):
                if any(word in title for word in args.only):
                    seconds, memory = run(arguments, HF_ASSETS_CACHE=name)
                    print(f"| {title} | {count:,} | {seconds:.1f} | {memory:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
