import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

from stanceosaurus_hf import Case
from stanceosaurus_hf.case.classify import ScorerSettings, classify_posts
from stanceosaurus_hf.cli import main
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.posts.writers import write_rows

pytestmark = [pytest.mark.cluster, pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")]

HEAD = """
import sys, ray
context = ray.init("local", num_cpus=2, num_gpus=0, include_dashboard=False, object_store_memory=200_000_000,
                   log_to_driver=False)
print(context.address_info["gcs_address"], flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
def cluster():
    # Not tmp_path: the path of Ray's sockets must be short.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, pytest.MonkeyPatch.context() as patch:
        # Without this file a head node asks the clouds' metadata servers where it runs, even with usage stats off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        patch.setenv("HOME", home)
        patch.setenv("RAY_TMPDIR", home)
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this keeps Ray on loopback
        command = [sys.executable, "-c", HEAD]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as head:
            address = head.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield address


def test_the_cluster_gives_the_local_rows(cluster, table, tiny_stance_model, tmp_path):
    header = ["id", "parent_id", "text"]
    files = [
        table(header, *([n, n // 2, f"is it true {n}"] for n in range(k, 60, 3)), name=f"{k}.csv") for k in range(3)
    ]
    command = ["classify", *files, "--claim", "tea cures colds", "--model", tiny_stance_model, "--precision", "float32"]
    assert main(list(map(str, [*command, "--output", tmp_path / "local.jsonl"]))) == 0
    assert main(list(map(str, [*command, "--output", tmp_path / "ray.jsonl", "--ray", cluster]))) == 0
    local = list(read_rows(tmp_path / "local.jsonl"))
    assert len(local) == 60
    assert list(read_rows(tmp_path / "ray.jsonl")) == [pytest.approx(row, abs=2e-4) for row in local]


def test_a_case_is_scored_on_the_cluster_and_can_still_learn(cluster, tiny_stance_model, stance_rows, tmp_path):
    write_rows(posts := tmp_path / "posts.jsonl", stance_rows)
    for name, flags in (("local", []), ("ray", ["--ray", cluster])):
        command = ["case", "add", tmp_path / name, posts, "--model", tiny_stance_model, "--precision", "float32"]
        assert main(list(map(str, command + flags))) == 0
    case = Case(tmp_path / "ray")
    ray, local = ([row["p_refuting"] for row in each.results()] for each in (case, Case(tmp_path / "local")))
    assert ray == pytest.approx(local, abs=2e-4)
    case.review([row | {"corrected_stance": row["label"]} for row in stance_rows[:30]])
    assert case.show().gains[0].reviews == 24  # the six that say discussing teach no side


def test_a_worker_may_die(cluster, table, tmp_path):
    driver, died = os.getpid(), tmp_path / "died"

    class Fragile(ScorerSettings):
        """Its own scorer: one that spares the workers from importing torch."""

        labels = ["0", "1"]
        config = SimpleNamespace(review_threshold=0.5)

        def load(self):
            return self

        def predict(self, rows, states):
            if os.getpid() != driver and any(row["text"] == "700" for row in rows) and not died.exists():
                died.touch()
                os._exit(1)
            return [{"stance": str(int(row["text"]) % 2), "needs_review": False, "warning": None} for row in rows]

    posts = table(["text"], *([n] for n in range(1500)))
    classify_posts(posts, claim="c", scorer=Fragile(), output=tmp_path / "local.csv")
    classify_posts(posts, claim="c", scorer=Fragile(), output=tmp_path / "ray.csv", ray_address=cluster)
    assert died.exists()
    assert (tmp_path / "ray.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()
