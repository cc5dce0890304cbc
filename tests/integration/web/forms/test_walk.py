"""Every form is safe to send twice and from a stale tab. A route that takes a form needs a line in FORMS."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from judge.accounts.setup import setup_token
from judge.accounts.users import find_user, new_password_hash
from judge.store.models import Base, Role, User, utc_now
from tests.support.cup import bot, soon
from tests.support.forms import alert, be, form_of
from tests.support.routes import pages_of

PASSWORD = "correct horse"
HOME, DESK = "/contests/test", "/contests/test/organise"
ENTRANT = f"{DESK}/entrants/1"
ROSTER = {"file": ("class.csv", b"name,id,section\nGrace Hopper,7,A\n")}
REFERENCES, BOT = f"{DESK}/references", {"file": ("bot.py", bot(5))}
NEXT_TERM = f"{DESK}/next-term"


def clock(days):
    return f"{utc_now() + timedelta(days=days):%Y-%m-%dT%H:%M}"


@dataclass(frozen=True)
class Use:
    who: str | None
    page: str
    action: str
    typed: dict = field(default_factory=dict)
    stale: dict | None = None
    """For a form that overwrites something: what is typed in another tab, which was opened at the same time."""
    before: Callable = lambda cup: None
    files: dict | None = None
    confirm: str | None = None
    """For a form that leads to a preview: the name of the button that is pressed there."""


def with_password(cup):
    with cup.database.write() as session:
        find_user(session, "ada").password_hash = new_password_hash(PASSWORD, "password")


def without_admin(cup):
    with cup.database.write() as session:
        session.execute(update(User).values(role=Role.ENTRANT))
        return {"token": setup_token(session)}


def team_of(name):
    return lambda cup: {"code": cup.do("PUT", "/entry/team", name, name="Owls")["team_code"]}


def by_invitation(cup):
    cup.edit(access="invitation")
    return cup.get("/invitation")


def rejudged(cup):
    cup.judged("ada")
    cup.do("POST", "/rejudge", reason="Why.")
    cup.settle()


def frozen(cup):
    cup.set(freeze_at=utc_now())


def asked(cup):
    cup.do("POST", "/questions", "ada", text="Why?")


def disqualified(cup):
    cup.do("POST", "/entrants/1/disqualify", reason="Copied.")


def with_class(cup):
    cup.do("POST", "/roster", files=ROSTER)


def with_staff(cup):
    cup.do("PUT", "/staff/ada")


def with_reference(cup):
    cup.edit(references=[{"name": "Pass", "filename": "pass.py", "source": bot(5).decode()}])


def attached(cup):
    cup.do("POST", "/attachments", files=ROSTER)


def queued(cup):
    return {"id": cup.submit("ada")}


def judged(cup):
    return {"id": cup.judged("ada")}


NEW_ACCOUNT = {"name": "zed", "password": PASSWORD}
FORMS = {
    "/signup": Use(None, "/signup", "/signup", NEW_ACCOUNT),
    "/login": Use(None, "/login", "/login", {"name": "ada", "password": PASSWORD}, before=with_password),
    "/logout": Use("ada", "/", "/logout"),
    "/setup/{token}": Use(None, "/setup/{token}", "/setup/{token}", NEW_ACCOUNT, before=without_admin),
    "/account/name": Use("ada", "/account", "/account/name", {"display_name": "One"}, {"display_name": "Other"}),
    "/account/password": Use(
        "ada",
        "/account",
        "/account/password",
        {"old_password": PASSWORD, "new_password": "battery staple"},
        before=with_password,
    ),
    "/account/tokens": Use("ada", "/account", "/account/tokens", {"label": "laptop"}),
    "/account/tokens/{token_id}/revoke": Use("root", "/account", "/account/tokens/1/revoke"),
    "/account/delete": Use("ada", "/account/delete", "/account/delete", {"name": "ada"}),
    "/contests/{slug}/join": Use("zed", f"{HOME}/join", f"{HOME}/join", {"code": "{code}"}, before=by_invitation),
    "/contests/{slug}/news": Use("ada", f"{HOME}/news", f"{HOME}/news", {"text": "Why?"}),
    "/contests/{slug}/team": Use("ada", f"{HOME}/team", f"{HOME}/team", {"name": "Owls"}, {"name": "Larks"}),
    "/contests/{slug}/team/join": Use(
        "ada", f"{HOME}/team", f"{HOME}/team/join", {"code": "{code}"}, {"code": "other"}, team_of("bob")
    ),
    "/contests/{slug}/team/leave": Use("ada", f"{HOME}/team", f"{HOME}/team/leave", {}, {}, team_of("ada")),
    "/submissions/{submission_id}/cancel": Use("ada", "/submissions/{id}", "/submissions/{id}/cancel", before=queued),
    "/submissions/{submission_id}/pin": Use("ada", "/submissions/{id}", "/submissions/{id}/pin", before=judged),
    "/organise/signup": Use("root", "/organise/users", "/organise/signup"),
    "/organise/users/{name}/role": Use(
        "root", "/organise/users", "/organise/users/ada/role", {"role": "admin"}, {"role": "organiser"}
    ),
    "/organise/users/{name}/reset-password": Use("root", "/organise/users", "/organise/users/ada/reset-password"),
    "/organise/users/{name}/delete": Use(
        "root", "/organise/users/ada/delete", "/organise/users/ada/delete", {"confirm": "ada"}
    ),
    "/organise/new": Use("root", "/organise/new", "/organise/new", {"title": "Cup"}, confirm="step"),
    **{
        f"/contests/{{slug}}/organise{path}": use
        for path, use in {
            "/edit": Use("root", f"{DESK}/edit", f"{DESK}/edit", {"title": "One"}, {"title": "Other"}, confirm="step"),
            "/deadline": Use("root", DESK, f"{DESK}/deadline", {"ends_at": clock(2)}, {"ends_at": clock(3)}),
            "/rounds": Use("root", DESK, f"{DESK}/rounds", before=lambda cup: cup.set(ends_at=None)),
            "/unfreeze": Use("root", DESK, f"{DESK}/unfreeze", before=frozen),
            "/invitation": Use("root", DESK, f"{DESK}/invitation", {}, {}, by_invitation),
            "/announcements": Use("root", f"{DESK}/questions", f"{DESK}/announcements", {"text": "Hello"}),
            "/questions/{id}/answer": Use(
                "root", f"{DESK}/questions", f"{DESK}/questions/1/answer", {"text": "One"}, {"text": "Other"}, asked
            ),
            "/entrants": Use("root", f"{DESK}/entrants", f"{DESK}/entrants", {"username": "root"}),
            "/entrants/{id}/deadline": Use(
                "root", ENTRANT, f"{ENTRANT}/deadline", {"ends_at": clock(3)}, {"ends_at": clock(2)}
            ),
            "/entrants/{id}/disqualify": Use(
                "root", ENTRANT, f"{ENTRANT}/disqualify", {"reason": "One"}, {"reason": "Other"}
            ),
            "/entrants/{id}/mark": Use(
                "root", ENTRANT, f"{ENTRANT}/mark", {"mark": "7,5", "reason": "One"}, {"mark": "8", "reason": "Other"}
            ),
            "/entrants/section": Use(
                "root",
                f"{DESK}/entrants",
                f"{DESK}/entrants/section",
                {"section": "A", "ends_at": clock(3)},
                before=with_class,
            ),
            "/staff": Use("root", f"{DESK}/staff", f"{DESK}/staff", {"username": "ada"}),
            "/staff/remove": Use("root", f"{DESK}/staff", f"{DESK}/staff/remove", before=with_staff),
            "/references": Use("root", REFERENCES, REFERENCES, {"name": "Pass", "mark": "60"}, files=BOT),
            "/references/remove": Use("root", REFERENCES, f"{REFERENCES}/remove", {}, {}, with_reference),
            "/references/baselines": Use(
                "root", REFERENCES, f"{REFERENCES}/baselines", {"baseline": "random"}, {"baseline": "minimax"}
            ),
            "/references/starters": Use("root", REFERENCES, f"{REFERENCES}/starters", files=BOT),
            "/entrants/{id}/restore": Use("root", ENTRANT, f"{ENTRANT}/restore", {}, {}, disqualified),
            "/entrants/{id}/move": Use("root", ENTRANT, f"{ENTRANT}/move", {"team": "Owls"}),
            "/entrants/{id}/password": Use("root", ENTRANT, f"{ENTRANT}/password"),
            "/roster": Use("root", f"{DESK}/roster", f"{DESK}/roster", files=ROSTER, confirm="plan"),
            "/roster/reset-passwords": Use(
                "root", f"{DESK}/roster", f"{DESK}/roster/reset-passwords", before=with_class
            ),
            "/entrants/{id}/remove": Use("root", ENTRANT, f"{ENTRANT}/remove"),
            "/rejudge": Use("root", f"{DESK}/rejudge", f"{DESK}/rejudge", {"reason": "Why."}, before=judged),
            "/rejudge/apply": Use("root", f"{DESK}/rejudge", f"{DESK}/rejudge/apply", before=rejudged),
            "/rejudge/drop": Use("root", f"{DESK}/rejudge", f"{DESK}/rejudge/drop", before=rejudged),
            "/attachments": Use("root", f"{DESK}/attachments", f"{DESK}/attachments", files=ROSTER),
            "/attachments/remove": Use("root", f"{DESK}/attachments", f"{DESK}/attachments/remove", before=attached),
            "/clone": Use("root", NEXT_TERM, f"{DESK}/clone", {"starts_at": clock(2)}),
            "/archive": Use("root", NEXT_TERM, f"{DESK}/archive", before=lambda cup: cup.set(ends_at=None)),
            "/unarchive": Use(
                "root", NEXT_TERM, f"{DESK}/unarchive", before=lambda cup: cup.set(archived_at=utc_now())
            ),
            "/delete": Use("root", NEXT_TERM, f"{DESK}/delete", {"confirm": "test"}),
        }.items()
    },
}
NOT_STORED = {
    "/contests/{slug}": "An upload has an idempotency key, as in the API. test_submit_pages.py sends it twice.",
    "/contests/{slug}/try": "A try uses no quota, and each one is meant to play.",
    "/contests/{slug}/drafts": "It keeps the text that it replaces. test_saved_drafts.py sends one twice.",
    "/contests/{slug}/organise/gradebook": "It changes nothing.",
    "/editor/read": "It changes nothing.",
    "/organise/statement": "It changes nothing.",
    "/play/{name}": "It changes nothing.",
    "/login/reset": "An account is mailed one link in two minutes. sign_in/test_mail.py sends it twice.",
    "/account/identities": "It changes nothing.",
}
WITH_MAIL_OR_A_PROVIDER = {
    "/contests/{slug}/organise/roster/invitations",
    "/login/link/{token}",
    "/login/link/{token}/join",
    "/account/email",
    "/account/email/{token}",
    "/account/email/remove",
    "/account/identities/{identity_id}/unlink",
}
"""The tests in sign_in/ send each twice."""


def test_every_route_that_takes_a_form_is_walked(app):
    walked = {*FORMS, *NOT_STORED, *WITH_MAIL_OR_A_PROVIDER}
    assert {route.path for method, route in pages_of(app) if method != "GET"} == walked


def contents(database):
    with database.read() as session:
        tables = (table for table in Base.metadata.sorted_tables if table.name not in ("sent_forms", "site_processes"))
        return {table.name: session.execute(select(table)).all() for table in tables}


@pytest.fixture
def opened(web, cup, database):
    """Sets the scene for a use, and gives a function that opens its form in a new tab."""

    def prepare(use):
        cup.edit(team_size=2, ends_at=soon(days=1))
        cup.user("ada")
        cup.do("POST", "/entrants", username="ada")
        known = use.before(cup) or {}
        be(web, database, use.who)

        def open_form(typed):
            form = form_of(web.get(use.page.format(**known)), use.action.format(**known))
            form.values |= {name: value.format(**known) for name, value in typed.items()}
            return form

        return open_form

    return prepare


def ready(web, use, form):
    """The form that acts, and its files."""
    if use.confirm is None:
        return form, use.files
    confirming = form_of(form.send(web, use.files), use.action)
    confirming.values[use.confirm] = confirming.buttons[use.confirm]
    return confirming, None


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.parametrize("route", FORMS)
def test_sent_twice_it_acts_once_and_gives_the_same_response(web, database, opened, route):
    use = FORMS[route]
    form, files = ready(web, use, opened(use)(use.typed))
    cookies, untouched = list(web.cookies.jar), contents(database)
    first = form.send(web, files)
    done = contents(database)
    assert first.status_code in (200, 303), alert(first)
    assert done != untouched
    # A reload has the first response's cookies, and a double click may not.
    reload = form.send(web, files)
    web.cookies.clear()
    for cookie in cookies:
        web.cookies.jar.set_cookie(cookie)
    for again in (reload, form.send(web, files)):
        assert again.status_code == first.status_code
        assert [again.headers.get(name) for name in ("location", "set-cookie")] == [
            first.headers.get(name) for name in ("location", "set-cookie")
        ]
        assert again.text.endswith(first.text.partition("<!-- repeat -->")[2])
    assert contents(database) == done


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.parametrize("route", [route for route, use in FORMS.items() if use.stale is not None])
def test_from_a_stale_tab_it_changes_nothing_and_says_why(web, database, opened, route):
    use = FORMS[route]
    open_form = opened(use)
    old, _ = ready(web, use, open_form(use.stale))
    assert ready(web, use, open_form(use.typed))[0].send(web).status_code == 303
    done = contents(database)
    status, message = alert(old.send(web))
    assert status == 409
    assert "after you opened the page" in message
    assert contents(database) == done
