import threading

from stanceosaurus_hf.case.review import background
from stanceosaurus_hf.case.review.background import Background, foreground, giving_way


def test_the_background_waits_for_the_foreground_which_never_waits_for_itself(monkeypatch):
    monkeypatch.setattr(background, "_LONGEST_PAUSE", None)
    has_begun, may_go_on, seen = threading.Event(), threading.Event(), []

    def items():
        has_begun.set()
        may_go_on.wait()
        yield from range(3)

    thread = Background(lambda: seen.extend(giving_way(items())))
    has_begun.wait()
    with foreground():
        may_go_on.set()
        thread.join(0.05)
        assert not seen and list(giving_way("ab")) == ["a", "b"]
    thread.join()
    assert seen == [0, 1, 2]


def test_the_background_ends_though_the_foreground_never_does():
    seen = []
    with foreground():
        Background(lambda: seen.extend(giving_way(range(1000)))).join()
    assert len(seen) == 1000
