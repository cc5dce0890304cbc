"""Nothing comes out early, by any route, to any role, in any state."""

from dataclasses import replace

import pytest
from fastapi import APIRouter

from judge.contests import access
from tests.system.secrecy.canaries import Scene
from tests.system.secrecy.story import CONTEST, END, FREEZE, LATER, SPEC, START, tattler
from tests.system.secrecy.table import BOT, QUERIES, TABLE
from tests.system.secrecy.walk import Walker, routes_of

OUTSIDE = "nobody", "outsider", "stranger"
INVITATION = "CANARY-INVITATION"
ABOUT = r"^GET (/|.*contests|.*\{slug\}(/terms|/entry|/leaderboard|/lists/.*)?)$"
"""The routes that describe a contest to those who do not run it."""
BOARDS = r"^GET (?!.*organise)"


@pytest.mark.timeout(3600)
def test_nothing_comes_out_early(story):
    """One test of some thousand requests, since each state grows out of the last."""
    walker = Walker(story)
    assert walker.routes.keys() == TABLE.keys(), "Every route needs a line in table.py."
    assert {name for names in walker.routes.values() for name in names} <= QUERIES.keys()

    def by_invitation(title, scene, only):
        with story.aside():
            story.edit(invitation=INVITATION)
            title, scene = f"{title}, by invitation", replace(scene, invitation=True)
            walker.walk(title, scene, others=OUTSIDE, only=only)
            # Those who are in it see what they see in a public contest, so only the code can be new.
            walker.walk(title, scene, others=("owner",), only=ABOUT)
            seen = walker.walk(title, scene, others=("organiser",), only="/invitation")
            assert "organiser" in seen["invitation"]

    story.play()
    walker.walk("upcoming", Scene("upcoming"), ("owner", "organiser"))
    with story.aside():
        story.do(
            "organiser",
            "PUT",
            CONTEST,
            json=SPEC | {"words": ["canarylist", "canaryword"], "settings": {"list_size": None}},
        )
        seen = walker.walk("upcoming, with a list", Scene("upcoming"), (), ("nobody", "owner", "organiser"), ABOUT)
        assert "organiser" in seen["list"]

    story.move_to(START)
    story.upload("owner", "early")
    story.upload("owner", "rejected", tattler("rejected", raises_from=1))
    story.upload("rival", "rival")
    story.trial = story.do("owner", "POST", f"{CONTEST}/trials", file=BOT)["id"]
    story.play()
    listed = story.do("organiser", "GET", f"{CONTEST}/submissions")["submissions"]
    assert [each["status"] for each in listed[:3]] == ["judged", "rejected", "judged"]
    with story.aside():
        story.upload("teammate", "waiting")
        walker.walk("open", Scene("open"), ("owner",))
        del story.submissions["waiting"]
    by_invitation("open", Scene("open"), r"\{|^GET /$|contests$")

    story.move_to(FREEZE)
    story.upload("teammate", "late")
    story.play()
    walker.walk("frozen", Scene("open"), (), ("nobody", "rival", "teammate"), "^GET")

    story.move_to(END)
    story.sweep()
    story.play()
    judging = Scene("judging", played=True)
    with story.aside():  # Without a freeze, the state alone holds back the results of the final.
        story.edit(freeze_at=None)
        walker.walk("judging", judging, ("owner",), ("nobody",), "^GET")
    story.sweep()
    assert story.contest().decided_at
    walker.walk("decided but frozen", judging, ("rival", "owner", "assistant", "organiser"))
    with story.aside():
        story.do(
            "organiser",
            "POST",
            f"{CONTEST}/rejudge",
            json={"reason": "Again.", "submission": story.submissions["late"]},
        )
        walker.walk("a rejudge begun", judging, others=("rival", "owner", "organiser"), only="^GET .*rejudge")
        for _ in range(2):
            story.play()
            story.sweep()
        walker.walk("a rejudge played", judging, (), ("teammate", "organiser"), "^GET|rejudge")

    story.do("organiser", "POST", f"{CONTEST}/unfreeze")
    final = Scene("final", played=True)
    walker.walk("final", final, ("nobody", "owner"))
    by_invitation("final", final, r"^GET .*(archive|terms|submissions/|contests$)")
    with story.aside():
        story.do("assistant", "PUT", f"{CONTEST}/entrants/{story.entrant}/deadline", json={"ends_at": LATER})
        walker.walk("final, with an extension", replace(final, late_work=True), ("owner",), ("nobody",), "^GET")
    with story.aside():
        story.edit(board="members")
        walker.walk("final, for members", replace(final, board="members"), (), OUTSIDE, BOARDS)
    story.edit(open_sources=False)
    with story.aside():
        story.edit(board="own_row")
        scene = replace(final, board="own_row", open_sources=False)
        walker.walk("final, own rows", scene, ("rival",), OUTSIDE, BOARDS)
        for name in ("Section+of+owner", "None"):
            assert story.ask("rival", "GET", f"{CONTEST}/leaderboard?section={name}").status == 403
    walker.walk("final, sources closed", replace(final, open_sources=False), ("rival",), (), "^GET")

    assert not walker.faults, "\n".join(walker.faults[:40])
    assert walker.answered == {route for route, line in TABLE.items() if line.succeeds}


def test_the_walk_finds_a_new_page_a_leak_and_a_missing_refusal(story, monkeypatch):
    walker = Walker(story)
    walker.routes = {route: [] for route in ("GET /api/v1/contests", "GET /api/v1/contests/{slug}/entrants")}
    monkeypatch.setattr(access, "visible_key", lambda contest: contest.key.hex())
    monkeypatch.setattr(access, "staffed_contest", lambda session, _, slug, lock: access.find_contest(session, slug))
    walker.walk("broken", Scene("upcoming"), (), ("rival",))
    assert "broken: rival: GET /api/v1/contests gives away key" in walker.faults
    assert f"broken: rival: GET {CONTEST}/entrants is not refused: 200" in walker.faults
    assert f"broken: rival: GET {CONTEST}/entrants gives away owner's roster id" in walker.faults

    pages = APIRouter()
    pages.get("/new")(lambda colour="": None)
    story.app.include_router(pages, include_in_schema=False)
    assert {route: names for route, names in routes_of(story.app).items() if route not in TABLE} == {
        "GET /new": ["colour"]
    }
