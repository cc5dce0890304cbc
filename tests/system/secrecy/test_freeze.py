"""Behind a freeze, a contest where much happens looks exactly like one where nothing does."""

from types import SimpleNamespace

from tests.system.secrecy.search import unpacked
from tests.system.secrecy.story import CONTEST, END, FREEZE, PLAIN, START
from tests.system.secrecy.table import TABLE
from tests.system.secrecy.walk import routes_of, urls

EXPORTS = [f"{CONTEST}/{name}" for name in ("standings.json", "standings.csv", "sources.zip")]


def answers(story):
    """All that is told to those who do nothing after the freeze, and the organiser's default exports."""
    asked = [("organiser", url) for url in EXPORTS]
    for route, queries in routes_of(story.app).items():
        role = next((role for role in ("nobody", "rival") if role in TABLE[route].may), None)
        if role and route.startswith("GET") and not TABLE[route].stateless:
            paths = list(urls(story, route, queries))
            asked += [(role, url) for addresses in paths for url in addresses]
            asked += [("rival", addresses[0]) for addresses in paths if role != "rival" and len(paths) == 1]
    found = {(role, url): story.ask(role, "GET", url) for role, url in asked}
    # A zip file holds the time at which it was written, so its members are compared.
    return {asked: (answer.status, answer.headers, unpacked(answer.body)) for asked, answer in found.items()}


def differences(story, quiet):
    """Both are asked at the same time by the clock, so not even the state may differ."""
    busy = answers(story)
    with story.aside():
        story.load(quiet)
        return {asked for asked, answer in answers(story).items() if answer != busy[asked]}


def test_a_freeze_hides_uploads_pins_newcomers_and_the_final_until_it_is_lifted(story, monkeypatch):
    # Forms have random keys against a double click. With chance held still, every byte can be compared.
    monkeypatch.setattr("judge.web.pages.contest.secrets", SimpleNamespace(token_hex=lambda size: "00" * size))
    monkeypatch.setattr("judge.web.rendering.secrets", SimpleNamespace(token_urlsafe=lambda size: "0" * size))
    story.move_to(START)
    story.upload("owner", "first", PLAIN)
    story.upload("owner", "second")
    story.upload("rival", "rival", PLAIN)
    story.play()
    story.move_to(FREEZE)
    quiet = story.save()

    story.upload("teammate", "late", PLAIN)
    story.upload("outsider", "newcomer", PLAIN)
    story.play()
    story.upload("outsider", "waiting", PLAIN)
    del story.submissions["newcomer"], story.submissions["baseline"]  # They are asked for as `late` and `rival` are.
    story.do("owner", "PUT", f"{CONTEST}/entry/pin", json={"submission": story.submissions["first"]})
    assert differences(story, quiet) == set()

    story.move_to(END)
    for _ in range(3):
        story.play()
        story.sweep()
    assert story.contest().decided_at
    assert differences(story, quiet) == set()

    shown = [*EXPORTS, f"{CONTEST}/leaderboard", "/contests/cup/leaderboard"]
    frozen = {url: unpacked(story.ask("organiser", "GET", url).body) for url in shown}
    story.do("organiser", "POST", f"{CONTEST}/unfreeze")
    assert [url for url in shown if unpacked(story.ask("organiser", "GET", url).body) == frozen[url]] == []
    counted = {row["submission"] for row in story.do("nobody", "GET", f"{CONTEST}/leaderboard")["rows"]}
    assert {name for name, number in story.submissions.items() if number in counted} == {
        "reference",
        "first",
        "rival",
        "waiting",
    }
