"""Claims a second that `Verifier` gives a finding and a rating for on a CPU, on MultiFC dev claims.

python benchmarks/finding_speed.py DATA_DIR/multifc [--precision float32]
"""

import torch
from verify_timing import claims_of_ten_snippets, timed, timing_parser

from stanceosaurus_hf.inference.verify.verifier import Verifier
from stanceosaurus_hf.terminal import markdown_table

_MODELS = {
    "default": "finding",
    **{f"--finding-model {name}": name for name in ("finding@1", "finding-multilingual")},
    "--rating-only": None,
}
# So that no model's loading is timed.
_LOADS_THE_REST = (
    "The bridge is closed.",
    ["Trompeur : le pont est fermé depuis lundi.", "Update: the bridge is closed."],
)


def main() -> None:
    parser = timing_parser(__doc__, claims=20)
    parser.add_argument("--precision", default="auto")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    warm_up, *rows = claims_of_ten_snippets(args.dataset, args.claims + 1)
    others = [*rows[1:], rows[0]]
    sets = {
        "Ten snippets": rows,
        "One snippet": [row | {"evidence": row["evidence"][:1]} for row in rows],
        "Another claim's ten": [row | {"evidence": other["evidence"]} for row, other in zip(rows, others, strict=True)],
    }

    lines = []
    for flag, model in _MODELS.items():
        verifier = Verifier(precision=args.precision, device="cpu", finding_model=model)
        verifier.predict([warm_up, warm_up | {"evidence": rows[0]["evidence"]}, _LOADS_THE_REST])
        lines.append([flag, *(f"{timed(verifier, chosen)[1]:.3g}" for chosen in sets.values())])
    print(f"{len(rows)} claims, {args.threads} threads\n\n{markdown_table(['', *sets], lines)}")


if __name__ == "__main__":
    main()
