"""Which account a sign-in at the provider opens."""

import html
import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest

from judge.accounts.identities import Profile
from judge.accounts.tokens import issue_token
from judge.accounts.users import find_user
from judge.contests.participants.roster.provider_sign_in import sign_in_with
from judge.store.backups.dump import back_up
from judge.store.backups.restore import restore
from tests.support.cup import refused
from tests.support.forms import alert, be, form_of, post
from tests.support.servers import bearer

ADA, ROW = "ada@school.example", "Ada Lovelace,1815,Ada@School.example"
on_both = pytest.mark.parametrize("backend", ["sqlite", "postgresql"])


@pytest.fixture
def sign_in(school, provider):
    school.configure(oidc=provider.settings(school.url, id_claim="student_number"))

    def sign_in(subject, query=""):
        school.web.cookies.clear()
        start = school.web.get(f"/login/with/campus{query}")
        return school.follow(provider.authorize(start.headers["location"], subject))

    return sign_in


def link(school, provider, subject, password=""):
    page = school.send("/account", "/account/identities", provider="campus", password=password)
    url = html.unescape(re.search(r'content="0; url=(.*?)"', page.text)[1])
    return school.follow(provider.authorize(url, subject))


def test_a_verified_address_gets_the_rosters_account_and_ends_the_slip(school, provider, sign_in, database):
    (slip,) = school.roster("olga", ROW)
    with database.write() as session:
        left_behind = bearer(issue_token(session, find_user(session, slip["username"]), "made with the slip"))
    assert sign_in(provider.person(ADA), "?next=/contests/olga").headers["location"] == "/contests/olga"
    assert school.me == slip["username"]
    assert school.web.get("/api/v1/account", headers=left_behind).status_code == 401
    assert not school.log_in(slip["username"], slip["password"])


def test_the_configured_claim_needs_no_address_and_the_subject_outlasts_both(school, provider, sign_in):
    ada, _ = school.roster("olga", "Ada Lovelace,1815,", "Bob Babbage,1791,bob@school.example")
    subject = provider.person("other@school.example", verified=False, student_number=1815)
    sign_in(subject)
    assert school.me == ada["username"]
    provider.person("bob@school.example", subject=subject)
    sign_in(subject)
    assert (school.me, len(set(school.people("olga")))) == (ada["username"], 2)


def test_an_unverified_address_links_nothing(school, provider, sign_in):
    (slip,) = school.roster("olga", ROW)
    sign_in(provider.person(ADA, verified=False, name="Eve"))
    assert "gave no verified e-mail address" in school.notice
    assert (school.me, school.people("olga")) == ("eve", [slip["username"]])
    assert school.log_in(slip["username"], slip["password"])


def test_with_sign_up_closed_only_those_on_a_roster_get_in(school, provider, sign_in):
    (slip,) = school.roster("olga", ROW)
    school.course("olga").do("PUT", "//site", signup_open=False)
    before = school.contents()
    status, message = alert(sign_in(provider.person("eve@school.example")))
    assert (status, school.contents()) == (403, before)
    assert "No class list has eve@school.example" in message
    sign_in(provider.person(ADA))
    assert school.me == slip["username"]


def test_a_row_hands_over_no_account_that_its_organiser_could_not_reset(school, provider, sign_in):
    olga, otto = school.course("olga"), school.course("otto")
    (slip,) = school.roster("olga", ROW)
    school.log_in(slip["username"], slip["password"])
    school.send("/account", "/account/password", old_password=slip["password"], new_password="her own one")
    otto.do("POST", "/entrants", "otto", username=slip["username"])
    olga.user("zed")
    olga.do("POST", "/entrants", "olga", username="zed")
    header = "username,email"
    school.roster("olga", "zed,first@school.example", f"{slip['username']},second@school.example", header=header)
    school.roster("otto", f"{slip['username']},third@school.example", header=header)
    before = school.contents()
    for address in ("first", "second", "third"):
        status, message = alert(sign_in(provider.person(f"{address}@school.example")))
        assert (status, "already in use" in message) == (409, True)
    assert school.contents() == before


def test_a_linked_account_is_not_handed_over_again(school, provider, sign_in):
    school.roster("olga", ROW)
    sign_in(provider.person(ADA))
    assert alert(sign_in(provider.person(ADA)))[0] == 409


def test_a_reset_unlinks_so_that_the_organiser_keeps_no_way_in(school, provider, sign_in):
    olga, otto = school.course("olga"), school.course("otto")
    (slip,) = school.roster("olga", "Ada Lovelace,1815,olga@school.example")
    name, planted = slip["username"], provider.person("olga@school.example")
    sign_in(planted)
    assert olga.do("POST", "/roster/reset-passwords", "olga")["members"][0]["password"] is None
    password = olga.do("POST", f"//users/{name}/reset-password", "olga")["password"]
    assert refused(otto.send("POST", "/entrants", "otto", username=name))[1] == "password_given"
    school.log_in(name, password)
    school.send("/account", "/account/password", old_password=password, new_password="her own one")
    otto.do("POST", "/entrants", "otto", username=name)
    assert alert(sign_in(planted))[0] == 409


@on_both
def test_two_organisers_rosters_end_in_one_account_with_all_its_work(school, provider, sign_in):
    slips = {name: school.roster(name, ROW)[0] for name in ("olga", "otto", "oona")}
    for name in ("olga", "otto"):
        assert school.log_in(slips[name]["username"], slips[name]["password"])
    work = school.course("otto").judged(slips["otto"]["username"])
    sign_in(provider.person(ADA))
    me = school.me
    assert [school.people(name) for name in slips] == [[me]] * 3
    assert school.course("otto").submission(work, me)["status"] == "judged"
    assert school.course("otto").get("/leaderboard", me)["rows"][0]["name"] == slips["olga"]["display_name"]
    for name in slips:
        assert refused(school.course(name).send("POST", f"//users/{me}/reset-password", name))[0] == 403
    assert school.log_in(slips["otto"]["username"], slips["otto"]["password"])
    assert school.web.get("/contests/otto").headers["location"] == "/contests/otto/join"
    assert not school.log_in(slips["oona"]["username"], slips["oona"]["password"])


def test_two_rows_with_one_address_link_neither_unless_the_id_tells(school, provider, sign_in):
    _, bob = school.roster("olga", ROW, f"Bob Lovelace,1816,{ADA}")
    before = school.contents()
    assert "more than one person" in alert(sign_in(provider.person(ADA)))[1]
    assert school.contents() == before
    sign_in(provider.person(ADA, student_number="1816"))
    assert (school.me, len(set(school.people("olga")))) == (bob["username"], 2)


@on_both
def test_a_later_roster_enters_the_account_that_has_signed_in(school, provider, sign_in):
    sign_in(provider.person(ADA, name="Ada King"))
    for _ in range(2):
        ada, bob = school.roster("olga", ROW, "Bob Babbage,1791,")
        assert (ada["username"], ada["password"], ada["roster_id"]) == ("ada.king", None, "1815")
    assert school.people("olga") == ["ada.king", bob["username"]]
    assert school.web.get("/contests/olga").status_code == 200
    school.roster("olga", "Ada Lovelace,1815,olga@school.example")
    assert alert(sign_in(provider.person("olga@school.example")))[0] == 409


def test_linking_from_the_account_page_takes_the_password_and_brings_the_course(school, provider, sign_in):
    school.roster("olga", ROW)
    subject = provider.person(ADA)
    school.send("/signup", name="countess", password="correct horse")
    assert alert(school.send("/account", "/account/identities", provider="campus", password="wrong"))[0] == 403
    assert link(school, provider, subject, "correct horse").headers["location"] == "/account"
    assert school.people("olga") == ["countess"]
    be(school.web, school.database, "bob")
    assert "linked to another account" in alert(link(school, provider, subject))[1]
    sign_in(subject)
    assert school.me == "countess"
    form = form_of(school.web.get("/account"), "/account/identities/1/unlink")
    assert [form.send(school.web).status_code for _ in range(2)] == [303, 303]
    assert school.log_in("countess", "correct horse")
    assert not school.contents()["identities"]


def test_linking_ends_a_password_that_was_handed_out(school, provider, sign_in):
    (slip,) = school.roster("olga", "Ada Lovelace,1815,")
    school.log_in(slip["username"], slip["password"])
    link(school, provider, provider.person(ADA), slip["password"])
    assert school.me == slip["username"]
    assert not school.log_in(slip["username"], slip["password"])


def test_an_account_without_a_password_makes_tokens_is_exported_and_is_deleted(school, provider, sign_in):
    subject = provider.person(ADA, name="Ada")
    sign_in(subject)
    token = bearer(re.search(r"tg_[\w-]+", school.send("/account", "/account/tokens").text)[0])
    methods = school.web.get("/api/v1/account/sign-in", headers=token).json()
    assert (methods["password"], methods["identities"][0]["subject"]) == (False, subject)
    with ZipFile(io.BytesIO(school.web.get("/account/data.zip").content)) as archive:
        assert json.loads(archive.read("account.json"))["sign_in"] == methods
    assert "only way to sign in" in alert(post(school.web, "/account/identities/1/unlink"))[1]
    assert school.send("/account/delete", name="ada").status_code == 303
    assert not school.contents()["identities"]


def test_a_restore_keeps_the_links_as_they_were_just_before(school, provider, sign_in, settings, database):
    ada, bob = school.roster("olga", ROW, "Bob Babbage,1791,bob@school.example")
    sign_in(provider.person(ADA))
    back_up(database, backup := io.BytesIO())
    school.course("olga").do("POST", f"//users/{ada['username']}/reset-password", "olga")
    sign_in(subject := provider.person("bob@school.example"))
    backup.seek(0)
    restore(settings, backup, replace=True)
    assert [row.subject for row in school.contents()["identities"]] == [subject]
    sign_in(subject)
    assert school.me == bob["username"]


@pytest.mark.parametrize("backend", ["postgresql"])
def test_sign_ins_at_once_end_in_one_account_that_keeps_its_team(school, database):
    school.roster("olga", ROW)
    school.course("otto", team_size=2)
    _, bob = school.roster("otto", f"{ROW},Owls", "Bob Babbage,1791,,Owls", header="name,id,email,team")

    def arrive(_):
        with database.write() as session:
            return sign_in_with(session, Profile("Campus", "issuer", "subject", email=ADA), lambda: None).user.name

    with ThreadPoolExecutor(4) as pool:
        (name,) = set(pool.map(arrive, range(4)))
    (team,) = school.course("otto").get("/entrants", "otto")["entrants"]
    assert {member["username"] for member in team["members"]} == {name, bob["username"]}
