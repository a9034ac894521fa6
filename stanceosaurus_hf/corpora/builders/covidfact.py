"""COVID-Fact: claims from Reddit with evidence from the web, and counter-claims made by swapping words."""

from pathlib import Path

from ..evidence_rows import EVIDENCE_FEATURES, claim_row, passage
from ..files import find_one, read_json_records, reading, tab_separated
from ..rows import SPLIT_NAMES, Configs, Splits, claim_id_from_text, known_label

FEATURES = EVIDENCE_FEATURES
LABELS = {"SUPPORTED": "supported", "REFUTED": "refuted"}


def read(root: Path) -> Configs:
    path = find_one(root, "COVIDFACT_dataset.jsonl")
    # Only the files for entailment give the splits. The test file does not match every claim, so test is the rest.
    split_of = {
        claim.strip(): SPLIT_NAMES[name]
        for name in ("train", "dev")
        for _, (_, _, claim, _) in tab_separated(find_one(root, f"RTE-covidfact/{name}.tsv"), 4)
    }
    splits: Splits = {split: [] for split in SPLIT_NAMES.values()}
    for place, record in read_json_records(path):
        with reading(place):
            row = claim_row(
                id=str(place.number),
                claim=record["claim"],
                site="covidfact",
                evidence=[passage(sentence, None) for sentence in record["evidence"]],
                label=known_label(record["label"], LABELS, place),
                original_label=record["label"],
                group=claim_id_from_text(" ".join(record["evidence"])),
            )
        splits[split_of.get(row["claim"], "test")].append(row)
    return {"default": splits}
