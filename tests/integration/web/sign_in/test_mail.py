"""Invitations, resets and confirmed addresses, through a real SMTP server."""

import math
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from aiosmtpd.smtp import AuthResult
from sqlalchemy import update

from judge.accounts import mail
from judge.store.models import Token, TokenKind, utc_now
from judge.web.auth import invitations
from tests.support.cup import refused
from tests.support.forms import alert, be, form_of, post
from tests.support.sign_in.mailbox import running_mailbox
from tests.support.sign_in.ports import reserved_port

ADA, ROW = "ada@school.example", "Ada Lovelace,1815,Ada@School.example"
PASSWORD = "correct horse"
on_postgresql = pytest.mark.parametrize("backend", ["postgresql"])


@pytest.fixture
def school(school, mailbox, monkeypatch):
    monkeypatch.setattr(invitations, "SENDING_SECONDS", math.inf)
    school.configure(**mailbox.settings)
    return school


def send(school, name="olga", everyone=False):
    return school.course(name).send("POST", "/roster/invitations", name, everyone=everyone)


def invite(school, name="olga", everyone=False):
    response = send(school, name, everyone)
    assert response.status_code == 200, response.text
    return response.json()


def path_of(school, link):
    assert link.startswith(f"{school.url}/")
    return urlsplit(link).path


def twice(school, page, action=None, **typed):
    """As a double click does. The second response must be the first."""
    form = form_of(school.web.get(page), action or page)
    first, second = form.send(school.web, **typed), form.send(school.web, **typed)
    assert (second.status_code, second.headers.get("location")) == (first.status_code, first.headers.get("location"))
    return first


def ask_for_reset(school, name):
    school.web.cookies.clear()
    return post(school.web, "/login/reset", {"Host": "elsewhere.example"}, name=name)


@on_postgresql
def test_a_class_of_120_gets_one_invitation_each_from_two_requests_at_once(school, mailbox):
    school.roster("olga", *(f"Pupil {number},{number},p{number}@school.example" for number in range(1, 121)))
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda _: invite(school), range(2)))
    assert sum(each["sent"] for each in results) == len({to for (to,), _ in mailbox.messages}) == 120
    assert (invite(school)["recent"], len(mailbox.messages)) == (120, 120)


def test_an_invitation_sets_a_password_once_and_ends_the_slip(school, mailbox):
    ada, _ = school.roster("olga", ROW, "Bob Babbage,1791,")
    be(school.web, school.database, "olga")
    desk = "/contests/olga/organise/roster"
    assert "Invitations sent: 1. Without a usable address: 1." in twice(school, desk, f"{desk}/invitations").text
    link = path_of(school, mailbox.link(ADA))
    assert link.rpartition("/")[2] not in repr(school.contents())
    school.web.cookies.clear()
    assert alert(school.send(link, password="short"))[0] == 422
    assert twice(school, link, password=PASSWORD).headers["location"] == "/contests/olga"
    assert alert(post(school.web, link, password="another one"))[0] == 404
    assert not school.log_in(ada["username"], ada["password"])
    assert school.log_in(ada["username"], PASSWORD)
    assert (invite(school)["signed_in"], len(mailbox.messages)) == (1, 1)
    school.send("/account/delete", password=PASSWORD)
    assert ADA not in repr(school.contents()).lower()


def test_no_transaction_is_open_while_a_message_is_sent(school, mailbox, database):
    school.roster("olga", ROW)
    connections = []
    mailbox.on_message = lambda: connections.append(database.engine.pool.checkedout())
    invite(school)
    ask_for_reset(school, ADA)
    assert connections == [0, 0]


def test_a_link_ends_when_its_row_is_corrected_or_its_account_is_in_another_organisers_contest(school, mailbox):
    (slip,) = school.roster("olga", "Ada Lovelace,1815,typo@school.example")
    invite(school)
    school.roster("olga", ROW)
    assert alert(school.follow(mailbox.link("typo@school.example")))[0] == 404
    invite(school)
    assert school.follow(mailbox.link(ADA)).status_code == 200
    school.log_in(slip["username"], slip["password"])
    school.send("/account", "/account/password", old_password=slip["password"], new_password=PASSWORD)
    assert school.follow(mailbox.link(ADA)).status_code == 404
    ask_for_reset(school, ADA)
    assert school.follow(mailbox.link(ADA, 2)).status_code == 200
    school.course("otto").do("POST", "/entrants", "otto", username=slip["username"])
    assert school.follow(mailbox.link(ADA, 2)).status_code == 404


def test_a_rows_address_gets_no_link_to_an_account_that_no_roster_made(school, mailbox):
    school.course("olga").user("zed")
    school.course("olga").do("POST", "/entrants", "olga", username="zed")
    school.roster("olga", "zed,olga@school.example", header="username,email")
    invite(school, everyone=True)
    for name in ("zed", "olga@school.example"):
        ask_for_reset(school, name)
    assert ["tg_" in message.get_content() for _, message in mailbox.messages] == [False]


@on_postgresql
def test_a_second_organisers_invitation_joins_the_same_account(school, mailbox):
    (slip,) = school.roster("olga", ROW)
    school.roster("otto", ROW)
    invite(school)
    invite(school, "otto")
    first, second = (path_of(school, mailbox.link(ADA, number)) for number in (1, 2))
    school.log_in(slip["username"], slip["password"])
    assert "choose their own password" in alert(school.send(second, f"{second}/join"))[1]
    school.send(first, password=PASSWORD)
    assert twice(school, second, f"{second}/join").headers["location"] == "/contests/otto"
    assert school.people("otto") == [slip["username"]]


def test_a_refused_address_is_listed_and_a_failing_server_leaves_the_rest_for_later(school, mailbox, monkeypatch):
    school.roster("olga", *(f"Pupil {name},,{name}@school.example" for name in "abcde"))
    mailbox.replies = {"a@school.example": "550 No such user", "c@school.example": "421 Too many messages"}
    error = send(school).json()["error"]
    assert "421 Too many messages. Invitations sent before that: 1." in error["message"]
    del mailbox.replies["c@school.example"]
    result = invite(school)
    assert (result["sent"], result["recent"]) == (3, 1)
    assert "550 No such user" in result["undelivered"][0]["reason"]
    school.roster("olga", "Pupil f,,f@school.example")
    monkeypatch.setattr(invitations, "SENDING_SECONDS", -1)
    mailbox.replies = {}
    assert [invite(school)["left"] for _ in range(2)] == [1, 0]


def test_invitations_are_limited_in_a_day(school, mailbox, monkeypatch):
    school.roster("olga", ROW, "Bob Babbage,1791,bob@school.example")
    monkeypatch.setattr(invitations.Rate.INVITATIONS, "most", 1)
    school.configure()
    assert (refused(send(school))[:2], len(mailbox.messages)) == ((429, "rate_limited"), 1)


def test_each_failure_of_the_server_is_named_and_changes_nothing(school, mailbox, monkeypatch):
    school.roster("olga", ROW)
    before = school.contents()

    def check(login, *arguments):
        return AuthResult(success=arguments[-1].password == b"p@ss/word", handled=False)

    with reserved_port() as closed, running_mailbox(authenticator=check, auth_require_tls=False) as guarded:
        for url, cause in {
            None: "sends no e-mail",
            f"smtp://127.0.0.1:{closed}": "cannot be reached: Connection refused",
            f"smtps://127.0.0.1:{guarded.port}": "cannot be reached: [SSL",
            f"smtp://site:wrong@127.0.0.1:{guarded.port}": "refused the site's name or password: 535",
        }.items():
            school.configure(smtp_url=url)
            assert cause in send(school).json()["error"]["message"]
            assert [cause in alert(ask_for_reset(school, name))[1] for name in (ADA, "nobody")] == [True, True]
        school.configure(smtp_url=f"smtp://site:p%40ss%2Fword@127.0.0.1:{guarded.port}")
        with monkeypatch.context() as patch:
            patch.setattr(mail, "LOOPBACK", ())
            assert "cannot be used with encryption" in send(school).json()["error"]["message"]
        assert school.contents() == before
        assert invite(school)["sent"] == len(guarded.messages) == 1


@pytest.mark.parametrize(("scheme", "option"), [("smtp", "tls_context"), ("smtps", "ssl_context")])
def test_mail_goes_over_tls_only_to_a_server_that_is_trusted(school, tmp_path, monkeypatch, scheme, option):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -nodes -newkey ed25519 -subj /CN=mail -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    monkeypatch.setattr(mail, "LOOPBACK", ())
    school.roster("olga", ROW)
    with running_mailbox(require_starttls=scheme == "smtp", **{option: context}) as server:
        school.configure(smtp_url=f"{scheme}://127.0.0.1:{server.port}")
        assert "certificate verify failed" in send(school).json()["error"]["message"]
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert invite(school)["sent"] == len(server.messages) == 1


def test_a_title_and_a_name_stay_text(school, mailbox):
    school.course("olga", title="Café =?utf-8?q?=0ABcc:_eve@x.example?=")
    school.roster("olga", f"Zoë Ångström,1,{ADA}")
    invite(school)
    ((recipients, message),) = mailbox.messages
    assert (recipients, message["Bcc"]) == ([ADA], None)
    assert message["Subject"].startswith("Your invitation to Café = ?utf-8")
    assert "Hello Zoë Ångström," in message.get_content()


def with_address(school, mailbox):
    school.send("/signup", name="ada", password=PASSWORD)
    twice(school, "/account", "/account/email", address=ADA, password=PASSWORD)
    return path_of(school, mailbox.link(ADA))


def test_an_address_counts_once_its_own_account_has_confirmed_it(school, mailbox):
    link = with_address(school, mailbox)
    ask_for_reset(school, "ada")
    be(school.web, school.database, "bob")
    assert alert(post(school.web, link))[0] == 409
    assert school.web.get(link.replace("/account/email", "/login/link")).status_code == 404
    be(school.web, school.database, "ada")
    assert twice(school, link).status_code == 303
    assert len(mailbox.messages) == 1
    ask_for_reset(school, "ada")
    be(school.web, school.database, "ada")
    assert twice(school, "/account", "/account/email/remove").status_code == 303
    assert school.follow(mailbox.link(ADA, 2)).status_code == 404


def test_whoever_has_the_slip_cannot_leave_an_address(school, mailbox):
    (slip,) = school.roster("olga", ROW)
    school.log_in(slip["username"], slip["password"])
    response = school.send("/account", "/account/email", address="olga@school.example", password=slip["password"])
    assert (alert(response)[0], mailbox.messages) == (409, [])


def test_a_reset_tells_nothing_about_accounts_and_ends_every_session(school, mailbox, database):
    school.send(with_address(school, mailbox))
    session = dict(school.web.cookies)
    pages = [ask_for_reset(school, name).text.replace(name, "") for name in (ADA, "nobody@school.example", ADA)]
    assert len({page.partition("<main")[2] for page in pages}) == 1
    assert len(mailbox.to(ADA)) == len(mailbox.messages) == 2
    link = path_of(school, mailbox.link(ADA, 2))
    for hours, status in ((-1, 404), (1, 200)):
        with database.write() as writing:
            reset = update(Token).where(Token.kind == TokenKind.RESET)
            writing.execute(reset.values(expires_at=utc_now() + timedelta(hours=hours)))
        assert school.web.get(link).status_code == status
    school.send(link, password="battery staple")
    school.web.cookies = session
    assert school.me is None
    assert school.log_in("ada", "battery staple")


def test_resets_are_limited_for_any_name(school):
    assert [ask_for_reset(school, "nobody").status_code for _ in range(6)] == [200] * 5 + [429]
