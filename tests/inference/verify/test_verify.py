import json

import pytest
from transformers import pipeline

from stanceosaurus_hf.cli import main
from stanceosaurus_hf.inference.verify.verifier import Verifier
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.posts.writers import write_rows
from stanceosaurus_hf.resources import shipped


@pytest.fixture(scope="module")
def verifier(tiny_veracity_model):
    return Verifier(tiny_veracity_model, precision="float32")


@pytest.fixture
def verify(tiny_veracity_model):
    return lambda *args: main(
        ["verify", *map(str, args), "--model", str(tiny_veracity_model), "--precision", "float32"]
    )


def test_results_keep_the_rows_order_and_each_sites_scale(verifier, veracity_rows):
    rows = veracity_rows[::3]
    for row, result in zip(rows, verifier.predict(rows), strict=True):
        assert (result["id"], result["site"]) == (row["id"], row["site"])
        assert sorted(result["probabilities"]) == verifier.sites[row["site"]]
        assert result["probabilities"] == pytest.approx(verifier.predict([row])[0]["probabilities"], abs=1e-4)
        assert result["confidence"] == result["probabilities"][result["label"]] == max(result["probabilities"].values())
        weights = [passage["weight"] for passage in result["evidence"]]
        assert weights == sorted(weights, reverse=True) and sum(weights) == pytest.approx(1)
        marked = [passage["url"] for passage in result["evidence"] if passage["from_fact_checker"]]
        assert marked == ["https://example.org/fact-check/1"]


def test_site_comes_from_the_row_then_the_call_then_the_default(verifier):
    rows = [{"claim": "soup", "site": "ZETA"}, {"claim": "soup"}]
    assert [result["site"] for result in verifier.predict(rows, site="alpha checks")] == ["zeta", "alpha"]
    assert verifier.predict(rows[1:])[0]["site"] == "zeta"


def test_missing_inputs_are_warned_of(verifier):
    results = verifier.predict(
        [{"claim": " "}, {"claim": "soup", "evidence": [""]}, {"claim": "soup", "evidence": "no"}]
    )
    assert [result["warning"] and result["warning"][:9] for result in results] == ["the claim", "no eviden", None]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"claim": "soup", "site": "beta"}, r"Unknown site 'beta'.*alpha \(Alpha Checks\), zeta"),
        ({"text": "soup"}, "Row 1 has no claim"),
        ({"claim": "soup", "evidence": [{"body": "no"}]}, "title, snippet or url"),
        ({"claim": "soup", "evidence": [3]}, "title, snippet or url"),
    ],
)
def test_bad_rows_are_refused(verifier, row, message):
    with pytest.raises(ValueError, match=message):
        verifier.predict([row])


def test_a_stance_model_is_refused(tiny_stance_model):
    with pytest.raises(ValueError, match="not a veracity model"):
        Verifier(tiny_stance_model)


def test_bfloat16_stays_close(verifier, tiny_veracity_model, veracity_rows):
    (halved,) = Verifier(tiny_veracity_model, precision="bfloat16").predict(veracity_rows[:1])
    assert halved["probabilities"] == pytest.approx(verifier.predict(veracity_rows[:1])[0]["probabilities"], abs=0.1)


@pytest.mark.parametrize("batch_size", [1, 2])
def test_pipeline_agrees_with_the_verifier(verifier, tiny_veracity_model, veracity_rows, batch_size):
    rate = pipeline("claim-veracity", model=str(tiny_veracity_model), batch_size=batch_size)
    rows = [veracity_rows[0], {"claim": "soup"}, veracity_rows[-1]]
    for result, expected in zip([*rate(rows), rate(rows[0])], verifier.predict([*rows, rows[0]]), strict=True):
        assert result["probabilities"] == pytest.approx(expected["probabilities"], abs=1e-4)
    assert rate("soup", site="alpha")["site"] == "alpha"


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx", "parquet"])
def test_command_reads_and_writes_every_format(verify, verifier, veracity_rows, extension, tmp_path):
    claims, output = tmp_path / f"claims.{extension}", tmp_path / f"results.{extension}"
    rows = veracity_rows[::11]
    write_rows(claims, rows)
    assert verify(claims, "--output", output) == 0
    for written, expected in zip(read_rows(output), verifier.predict(rows), strict=True):
        assert (written["id"], written["label"]) == (expected["id"], expected["label"])
        assert float(written["confidence"]) == pytest.approx(expected["confidence"])
        evidence = written["evidence"]
        assert (evidence if extension == "jsonl" else json.loads(evidence)) == expected["evidence"]


def test_command_prints_marked_evidence_and_no_control_characters(verify, tmp_path, capsys):
    write_rows(tmp_path / "c.json", [{"claim": "soup\x1b[2J", "evidence": [{"snippet": "no", "url": "snopes.com/a"}]}])
    assert verify(tmp_path / "c.json") == 0
    printed = capsys.readouterr().out
    assert "100%  [fact-checker] no" in printed and "\x1b" not in printed


def test_command_lists_sites(verify, capsys):
    assert verify("--list-sites") == 0
    assert capsys.readouterr().out == "alpha (Alpha Checks): false | mixed | true\nzeta (default): false | true\n"
    assert verify("--claim", "soup", "--site", "beta") == 1
    assert "alpha (Alpha Checks), zeta" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "output", "message"),
    [
        ("id,remark\n1,soup\n", "out.csv", "no `claim`"),
        ("claim\n", "out.csv", "holds no claims"),
        ('claim,evidence\nsoup,"[{broken"\n', "out.csv", "row 1: its evidence"),
        ("claim\nsoup\n", "claims.csv", "would be overwritten"),
    ],
)
def test_command_refuses_bad_files(verify, content, output, message, tmp_path, capsys):
    claims = tmp_path / "claims.csv"
    claims.write_text(content)
    assert verify(claims, "--output", tmp_path / output) == 1
    assert message in capsys.readouterr().err
    assert claims.read_text() == content


@pytest.mark.pretrained
def test_command_finds_evidence_in_documents(verify, tmp_path):
    claims, output = tmp_path / "claims.txt", tmp_path / "results.jsonl"
    claims.write_text("Nettle tea cures colds\nZebras juggle\n")
    assert verify(claims, "--evidence-from", shipped("examples") / "verify_documents.csv", "--output", output) == 0
    tea, zebras = read_rows(output)
    assert [passage["document"] for passage in tea["evidence"]] == ["colds"]
    assert zebras["evidence"] == [] and zebras["warning"]


def test_the_device_and_precision_are_chosen_as_for_stances(tiny_veracity_model, verifier, veracity_rows):
    with pytest.raises(ValueError, match="Unknown device 'gpu'"):
        Verifier(tiny_veracity_model, device="gpu")
    (halved,) = Verifier(tiny_veracity_model, precision="float16").predict(veracity_rows[:1])
    assert halved["probabilities"] == pytest.approx(verifier.predict(veracity_rows[:1])[0]["probabilities"], abs=0.02)


@pytest.mark.pretrained
def test_the_bundled_model_follows_a_named_verdict():
    claim = "The county has doubled its spending on libraries in five years."
    page = "https://www.politifact.com/statements/libraries"
    rows = [
        {"claim": claim, "evidence": [{"title": f"{label}: {claim}", "snippet": f"{label}: {claim}", "url": page}]}
        for label in ("Mostly True", "Pants on Fire")
    ]
    assert [result["label"] for result in Verifier().predict(rows, site="politifact")] == [
        "mostly true",
        "pants on fire!",
    ]
