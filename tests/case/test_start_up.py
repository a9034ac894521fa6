import subprocess
import sys


def test_looking_at_a_case_does_not_wait_for_torch(case, posts):
    case.add(posts(range(4), parent_text="El puente está cerrado desde el lunes"), claim="The bridge is closed.")
    code = f"""
import sys
from stanceosaurus_hf.cli import main
from stanceosaurus_hf.inference.language import foreign_language
for command in ("claims", "show"):
    assert main(["case", command, {str(case.folder)!r}]) == 0
assert foreign_language("@ana.bsky.social el puente está cerrado https://example.org/the/news", ("en",)) == "es"
assert not {{"torch", "transformers"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
