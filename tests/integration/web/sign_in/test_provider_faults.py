"""A provider that is down or sends something wrong gets a message with the cause, and changes nothing."""

import socket
import time

import pytest
from joserfc.jwk import ECKey

from judge.web.auth import openid
from tests.support.forms import alert
from tests.support.sign_in.faulty_provider import faulty_provider
from tests.support.sign_in.ports import reserved_port

ADA = "ada@school.example"
CALLBACK = "/login/with/campus/callback"


def configure(school, url, **more):
    school.configure(oidc={"campus": {"issuer": url, "client_id": "site", "client_secret": "secret", **more}})


@pytest.fixture
def faulty(school):
    with faulty_provider() as server:
        configure(school, server.url)
        yield server


def start(school, faulty):
    school.web.cookies.clear()
    return faulty.authorize(school.web.get("/login/with/campus").headers["location"])


FAULTS = {
    "wrong state": {"query": {"state": "1.a.b"}},
    "wrong state: this": {"query": {"state": "é"}},
    "response that is from another issuer": {"query": {"iss": "https://other.example"}},
    "did not sign you in: access_denied": {"query": {"error": "access_denied"}},
    "token that is from another issuer": {"claims": {"iss": "https://other.example"}},
    "another audience": {"claims": {"aud": "another-site"}},
    "wrong nonce": {"claims": {"nonce": "another"}},
    "expired": {"claims": {"exp": 1}},
    "without a usable subject": {"claims": {"sub": "x" * 300, "email": ADA}},
    "bad_signature": {"signing_key": ECKey.generate_key("P-256", {"kid": "1"})},
    "names another issuer": {"metadata": {"issuer": "https://other.example"}},
    "UserInfo sub does not match": {"userinfo": {"sub": "another"}},
    "invalid_client": {"raw": {"/token": (401, '{"error": "invalid_client"}')}},
    "no ID token": {"raw": {"/token": (200, '{"access_token": "a"}')}},
    "status 503": {"raw": {"/jwks": (503, "")}},
    "not OpenID Connect": {"raw": {"/.well-known/openid-configuration": (200, "<html>")}},
    "is not OpenID Connect": {"raw": {"/.well-known/openid-configuration": (200, "[]")}},
}


def test_each_fault_is_named_and_changes_nothing(school, faulty):
    sound, before = dict(vars(faulty)), school.contents()
    for cause, fault in FAULTS.items():
        query = start(school, faulty) | fault.get("query", {})
        vars(faulty).update(fault)
        status, message = alert(school.web.get(CALLBACK, params=query))
        assert (status in (403, 409), cause in message, school.contents()) == (True, True, before), message
        vars(faulty).update(sound)
    assert school.web.get(CALLBACK, params=start(school, faulty)).status_code == 303


def test_a_state_serves_only_its_own_browser_and_only_for_a_while(school, faulty, monkeypatch):
    others, own = start(school, faulty), start(school, faulty)
    assert "wrong state" in alert(school.web.get(CALLBACK, params=others))[1]
    later = time.time() + openid.STATE_SECONDS + 1
    monkeypatch.setattr(openid.time, "time", lambda: later)
    assert "over 30 minutes ago" in alert(school.web.get(CALLBACK, params=own))[1]


def test_a_provider_that_is_down_leaves_passwords_working(school):
    with reserved_port() as port:
        configure(school, f"http://127.0.0.1:{port}")
        page = school.web.get("/login/with/campus?next=/account")
    assert alert(page)[1].startswith("Campus cannot be reached")
    assert 'action="/login?next=/account"' in page.text


def test_a_provider_that_hangs_is_given_up(school, monkeypatch):
    monkeypatch.setattr(openid, "TIMEOUT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        configure(school, f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert alert(school.web.get("/login/with/campus"))[1].startswith("Campus did not respond within")


@pytest.mark.parametrize(
    ("setting", "claims", "userinfo", "address"),
    [
        ({}, {}, {"email": ADA, "email_verified": True}, ADA),
        ({}, {"email_verified": True}, {"email": ADA}, ""),
        ({}, {"email": ADA, "email_verified": "false"}, {}, ""),
        ({}, {"email": "\N{KELVIN SIGN}ay@school.example", "email_verified": True}, {}, ""),
        ({}, {"email": ADA, "upn": ADA}, {}, ""),
        ({"email_claim": "upn"}, {"email": "typed@school.example", "upn": ADA.upper()}, {}, ADA),
    ],
)
def test_which_address_counts(school, faulty, setting, claims, userinfo, address):
    configure(school, faulty.url, **setting)
    faulty.claims, faulty.userinfo = claims, userinfo
    school.web.get(CALLBACK, params=start(school, faulty))
    assert [row.email for row in school.contents()["identities"]] == [address]
