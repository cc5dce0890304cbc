"""Invitations, teams, news, the site-wide pages of Organise, and the reference."""

import html
import re

import pytest

from judge.accounts import administration, audit
from judge.contests import messages
from judge.scheduling.completion import store_failure
from judge.scheduling.workers import record_heartbeat
from judge.store.models import Role
from judge.web.views.reference import groups_of
from tests.support.forms import MARKUP, alert, be, post
from tests.support.playing import statements

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
HOME = "/contests/test"


def link(page, label):
    return html.unescape(re.search(rf'href="([^"]*)">{label}<', page)[1])


@on_sqlite
def test_an_invitation_link_only_asks_and_a_wrong_code_tells_nothing(cup, web, database):
    cup.set(invitation="abcd-efgh-jkmn", title="Hidden Cup")
    be(web, database, "ada")
    assert web.get(f"{HOME}/news").headers["location"] == f"{HOME}/join"
    assert "Hidden Cup" in web.get(f"{HOME}/join/ABCDEFGHJKMN").text
    assert cup.get("/entrants")["entrants"] == []
    wrong = [web.get(f"{HOME}/join/abcd"), post(web, f"{HOME}/join", code=MARKUP)]
    assert [alert(each) for each in wrong] == [(403, "That is not this contest's invitation code.")] * 2
    assert not any("Hidden Cup" in each.text or MARKUP in each.text for each in [*wrong, web.get(f"{HOME}/join")])
    assert post(web, f"{HOME}/join", code=f"http://testserver{HOME}/join/abcd-efgh-jkmn").headers["location"] == HOME
    assert web.get(f"{HOME}/join/old").headers["location"] == HOME


@on_sqlite
def test_the_team_tab_offers_only_what_can_be_done(cup, web, database):
    be(web, database, "ada")
    assert "has no teams" in web.get(f"{HOME}/team").text
    cup.set(team_size=2)
    refusal = post(web, f"{HOME}/team", name="Baseline")
    assert (refusal.status_code, 'value="Baseline"' in refusal.text) == (409, True)
    cup.submit("ada")
    assert "Join that team with your submissions?" in web.get(f"{HOME}/team").text
    post(web, f"{HOME}/team", name="Owls")
    cup.do("POST", "/entry/team/join", "bob", code=cup.get("/entry", "ada")["team_code"])
    assert not re.search("(Leave|Join) the team", web.get(f"{HOME}/team").text)
    assert alert(post(web, f"{HOME}/team/leave"))[0] == 409
    cup.close()
    closed = web.get(f"{HOME}/team").text
    assert ("Owls" in closed, "The deadline has passed" in closed, "Rename" in closed) == (True, True, False)


@on_sqlite
def test_a_refused_question_is_handed_back_and_long_lists_are_paged(cup, web, database, monkeypatch):
    be(web, database, "ada")
    refusal = post(web, f"{HOME}/news", text="x" * 4001)
    assert alert(refusal)[1].startswith("Your question was not sent")
    assert "x" * 4001 in refusal.text
    for number in range(3):
        post(web, f"{HOME}/news", text=f"Question-{number}")
        cup.do("POST", "/announcements", text=f"News-{number}")
        cup.user(f"User-{number}")
    for module in (messages, audit, administration):
        monkeypatch.setattr(module, "PAGE_SIZE", 2)
    be(web, database, "root")
    for path, label, mark, expected in [
        (f"{HOME}/news", "Older questions", "Question", ["12", "0"]),
        (f"{HOME}/news", "Older announcements", "News", ["12", "0"]),
        ("/organise/log", "Older entries", "News", ["12", "0"]),
        ("/organise/users?search=user", "More accounts", "User", ["01", "2"]),
    ]:
        first = web.get(path).text
        pages = first, web.get(link(first, label)).text
        assert ["".join(sorted(set(re.findall(rf">{mark}-(\d)", page)))) for page in pages] == expected


def test_workers_queue_and_failures(cup, web, database):
    for name in ("olga", "otto"):
        cup.user(name, Role.ORGANISER)
    cup.set(organiser_id=1)
    numbers = [cup.submit(who) for who in ("ada", "bob", "cy", "dee")]
    be(web, database, "olga")
    assert cup.get("//site/status")["unserved"] == ["python"]
    assert "No worker is running" in web.get("/organise/site").text
    cup.fail(cup.lease())
    again = cup.lease()
    with database.write() as session:
        store_failure(session, again.lease, "the secret is hush", max_attempts=3, pause_seconds=60)
        for name, seconds in [("host:1", -1), ("host:2", 60), ("host:3", 60)]:
            record_heartbeat(session, name, {"python": "3"}, 2, seconds)
    cup.lease("host:3")
    status = cup.get("//site/status")
    workers = [(each["name"], each["state"], each["playing"]) for each in status["workers"]]
    assert workers == [("host:2", "idle", 0), ("host:3", "busy", 1), ("host:1", "dead", 0)]
    queue = {each.pop("kind"): each for each in status["queue"]}
    assert [queue["entrant"][name] for name in ("waiting", "playing", "waiting_cases")] == [2, 1, 4]
    assert cup.submission(numbers[1])["submitted_at"] <= queue["entrant"]["oldest_at"]
    assert queue["entrant"]["oldest_at"] <= cup.submission(numbers[2])["submitted_at"]
    assert (queue["final"]["waiting"], queue["final"]["oldest_at"], status["unserved"]) == (0, None, [])
    failures = [(each["name"], each["given_up"], each["error"]) for each in status["failures"]]
    assert failures == [("bob", False, "the secret is hush"), ("ada", True, "ours")]
    assert cup.get("//site/status", "otto")["failures"] == []
    for seen in (cup.send("GET", "//site/status", "olga").text, web.get("/organise/site").text):
        assert ("bob" in seen, "hush" in seen, "host:" in seen) == (True, False, False)


@on_sqlite
def test_the_only_admin_cannot_step_down(cup, web, database):
    cup.user("root")
    be(web, database, "root")
    assert alert(post(web, "/organise/users/root/role", role="entrant"))[0] == 409
    assert alert(post(web, "/organise/users/root/role", role="king"))[0] == 422
    assert "only admin" in web.get("/account/delete").text
    cup.user("ada")
    post(web, "/organise/users/ada/role", role="admin")
    assert post(web, "/organise/users/root/role", role="entrant").headers["location"] == "/account"


@on_sqlite
def test_queries_do_not_grow_with_rows(cup, web, database):
    cup.set(team_size=9)
    code = cup.do("PUT", "/entry/team", name="Owls")["team_code"]
    be(web, database, "root")
    paths = ["/account", "/account/delete", f"{HOME}/team", f"{HOME}/news", "/reference"]
    paths += ["/organise/site", "/organise/users", "/organise/log"]

    def queries_after(*names):
        for name in names:
            cup.do("POST", "/entry/team/join", f"{name}-mate", code=code)
            asked = cup.do("POST", "/questions", name, text="Why?")
            cup.do("PUT", f"/questions/{asked['id']}/answer", text="So.")
            cup.do("POST", "/announcements", text=name)
            cup.do("POST", "//account/tokens", label=name)
            cup.submit(name)
            cup.fail(cup.lease())
            with database.write() as session:
                record_heartbeat(session, name, {"python": "3"}, 1, 60)
        counts = {}
        for path in paths:
            with statements(database) as seen:
                assert web.get(path).status_code == 200
            counts[path] = len(seen)
        return counts

    assert queries_after("ada") == queries_after("bob", "cy")


@on_sqlite
def test_the_reference_has_every_route_and_no_dead_anchor(web):
    document, page = web.get("/openapi.json").json(), web.get("/reference").text
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(ids)
    assert page.count('class="address"') == sum(map(len, document["paths"].values()))
    routes = {(route.method, route.path): route for group in groups_of(document).values() for route in group}
    assert routes["POST", "/api/v1/contests/{slug}/submissions"].curl.split(" \\\n  ") == [
        'curl "$SITE/api/v1/contests/SLUG/submissions"',
        '-H "Authorization: Bearer $TENGUESS_TOKEN"',
        "-F file=@FILE",
    ]
    assert "SITE=http://other.test" in web.get("/reference", headers={"Host": "other.test"}).text
