"""A round's end opens that round, and nothing of the next."""

from dataclasses import replace

import pytest

from tests.system.secrecy.canaries import Scene
from tests.system.secrecy.story import CONTEST, START
from tests.system.secrecy.table import BOT, QUERIES
from tests.system.secrecy.test_walk import INVITATION, OUTSIDE
from tests.system.secrecy.walk import Walker


@pytest.mark.timeout(1800)
def test_nothing_of_a_round_comes_out_before_its_end(story, monkeypatch):
    monkeypatch.setitem(QUERIES, "round", (None, "1", "2"))
    monkeypatch.setitem(QUERIES, "first", ("5",))
    monkeypatch.setitem(QUERIES, "second", ("6",))
    walker = Walker(story)
    walker.walks = 1  # The routes that read no contest are left to test_walk.py.
    story.edit(ends_at=None, freeze_at=None)
    story.move_to(START)
    story.upload("owner", "early")
    story.upload("rival", "rival")
    story.trial = story.do("owner", "POST", f"{CONTEST}/trials", file=BOT)["id"]
    story.play()
    walker.walk("before the end", Scene("open"), only="^POST .*rounds")
    assert len([route for route in walker.answered if route.endswith("/rounds")]) == 2

    story.do("organiser", "POST", f"{CONTEST}/rounds")
    story.play()
    first = story.contest()
    walker.walk("a changeover", Scene("open", next_key=first.next_key), ("organiser",), ("nobody", "owner"), "^GET")

    story.sweep()
    assert story.contest().key == first.next_key
    second = Scene("open", past_key=first.key)
    walker.walk("round 2", second, ("nobody", "owner"), ("rival", "organiser"), "^GET")
    story.edit(invitation=INVITATION)
    about = "^GET .*(rounds|archive|terms|leaderboard$|cases|compare)"
    walker.walk("round 2, by invitation", replace(second, invitation=True), OUTSIDE[:2], (), about)
    assert not walker.faults, "\n".join(walker.faults[:40])
