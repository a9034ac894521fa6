"""Claims a second that `Verifier` rates on a CPU, on MultiFC dev claims with exactly ten snippets each.

python benchmarks/veracity_speed.py DATA_DIR/multifc [--model MODEL]
"""

import torch
from verify_timing import claims_of_ten_snippets, timed, timing_parser

from stanceosaurus_hf.inference.verify.verifier import Verifier

_WARM_UP = 8


def main() -> None:
    parser = timing_parser(__doc__, claims=200)
    parser.add_argument("--model", default="veracity")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    rows = claims_of_ten_snippets(args.dataset, args.claims)

    print(f"{len(rows)} claims, {args.threads} threads\n")
    print("| Precision | Claims a second | Same label as float32 |\n| --- | --- | --- |")
    labels = {}
    for precision in ("float32", "auto"):
        verifier = Verifier(args.model, precision=precision, device="cpu", finding_model=None)
        verifier.predict(rows[:_WARM_UP])
        results, speed = timed(verifier, rows)
        labels[precision] = [result["label"] for result in results]
        same = sum(ours == exact for ours, exact in zip(labels[precision], labels["float32"], strict=True))
        print(f"| {precision} | {speed:.1f} | {same / len(rows):.1%} |")


if __name__ == "__main__":
    main()
