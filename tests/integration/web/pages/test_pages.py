"""Signing in, and what holds for every page."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from judge.accounts.setup import setup_token
from tests.support.forms import MARKUP, alert, be, post
from tests.support.servers import bearer

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])

PASSWORD = "correct horse"


def csrf(web):
    return re.search(r'name="csrf" value="(\w+)"', web.get("/login?next=/account", follow_redirects=True).text)[1]


def test_sign_up_out_and_in(web):
    cookie = post(web, "/signup", name="ada", password=PASSWORD).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    assert "Secure" not in cookie
    assert web.get("/account").status_code == 200
    copied = web.cookies["tenguess_session"]
    post(web, "/logout")
    assert web.get("/account").headers["location"] == "/login?next=/account"
    assert web.get("/account", headers={"Cookie": f"tenguess_session={copied}"}).status_code == 303
    for name, password in [("ada", "wrong horse"), ("nobody", PASSWORD)]:
        assert alert(post(web, "/login", name=name, password=password)) == (401, "The name or the password is wrong.")
    assert post(web, "/login?next=/account", name="ADA", password=PASSWORD).headers["location"] == "/account"
    assert web.get("/account").status_code == 200


def test_cookies_are_secure_over_https(web):
    assert "Secure" in web.get("https://testserver/login").headers["set-cookie"]


def test_a_refused_sign_up_says_why_and_keeps_the_name(web, ada):
    taken = post(web, "/signup", name="Ada", password=PASSWORD)
    assert alert(taken) == (409, "The name 'Ada' is taken. Choose another.")
    assert 'value="Ada"' in taken.text
    assert alert(post(web, "/signup", name="eve", password="short")) == (422, "A password has 8 to 256 characters.")
    assert "site's own bots" in alert(post(web, "/signup", name="Random", password=PASSWORD))[1]
    assert MARKUP not in post(web, "/signup", name=MARKUP, password=PASSWORD).text


def test_every_form_needs_its_own_visitors_token(web, database):
    routes = [route for route in iter_route_contexts(web.app.routes) if "POST" in (route.methods or ())]
    paths = [re.sub(r"{\w+}", "1", route.path) for route in routes if not route.path.startswith("/api/")]
    assert {"/login", "/signup", "/logout", "/contests/1"} <= set(paths)
    guests = csrf(web)
    be(web, database, "ada")
    own = csrf(web)
    for path in paths:
        assert alert(web.post(path, data={"csrf": guests}))[1].startswith("The form is out of date"), path
    for data in [{}, {"csrf": "é"}]:
        assert web.post("/logout", data=data).status_code == 403
    assert web.post("/logout", files={"csrf": ("a", own)}).status_code == 403
    assert web.post("/logout", data={"csrf": own}, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    web.cookies.clear()
    assert web.post("/login", data={"csrf": guests, "name": "ada", "password": PASSWORD}).status_code == 403


def test_the_api_takes_no_cookie(web, database):
    be(web, database, "ada")
    assert web.get("/api/v1/account").status_code == 401


def test_signing_in_leads_nowhere_but_here(web, database):
    be(web, database, "ada")
    for target in [
        "//x.invalid",
        "https://x.invalid",
        "/\\x.invalid",
        "/\t/x.invalid",
        "/a\n",
        "/.//x.invalid",
        "/a?\n",
        "",
    ]:
        assert web.get("/login", params={"next": target}).headers["location"] == "/"
    assert web.get("/login", params={"next": "/contests/test"}).headers["location"] == "/contests/test"


def test_the_setup_link_survives_a_mistake_and_works_once(web, database):
    with database.write() as session:
        link = f"/setup/{setup_token(session)}"
    assert link not in web.get(link).text
    assert post(web, "/setup/guess", name="eve", password=PASSWORD).status_code == 404
    assert post(web, link, name="root", password="short").status_code == 422
    assert post(web, link, name="root", password=PASSWORD).status_code == 303
    assert "Admin" in web.get("/account").text
    assert web.get(link).status_code == post(web, link, name="eve", password=PASSWORD).status_code == 404


def test_a_token_is_shown_once_and_can_be_revoked(web, database):
    be(web, database, "ada")
    token = re.search(r"<code>(tg_\S+)</code>", post(web, "/account/tokens", label=MARKUP).text)[1]
    assert web.get("/api/v1/account", headers=bearer(token)).json()["name"] == "ada"
    page = web.get("/account").text
    assert token not in page
    assert MARKUP not in page
    assert post(web, re.search(r"/account/tokens/\d+/revoke", page)[0]).status_code == 303
    assert web.get("/api/v1/account", headers=bearer(token)).status_code == 401
    assert alert(post(web, "/account/tokens", label="x" * 61))[0] == 422


def test_every_answer_has_the_security_headers(web):
    for path, status in [("/", 200), ("/static/site.css", 200), ("/api/v1/contests", 200), ("/no/such/page", 404)]:
        response = web.get(path)
        assert response.status_code == status
        assert response.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
        assert response.headers["x-content-type-options"] == "nosniff"
    assert web.get("/login").headers["cache-control"] == "no-store"


def test_a_page_that_does_not_exist_is_still_a_page(web, database):
    be(web, database, "ada")
    for path in ["/nope", "/contests/a%00", "/submissions/x", f"/submissions/{10**30}", "/static/%00", "/setup/%ff"]:
        response = web.get(path)
        assert alert(response)[0] == 404
        assert "Sign out" in response.text


def test_closed_sign_up_is_explained(web, admin):
    web.put("/api/v1/site", json={"signup_open": False}, headers=admin).raise_for_status()
    assert "Sign-up is closed" in web.get("/signup").text
    assert "Create an account" not in web.get("/login").text
    assert post(web, "/signup", name="eve", password=PASSWORD).status_code == 403
    assert web.get("/api/v1/users?search=eve", headers=admin).json() == {"users": []}


def test_one_who_is_sent_to_sign_in_comes_back(web, database):
    news = "/contests/test/news?before=7&asked_before=3"
    link = web.get("/organise/users?search=a%20b&after=c").headers["location"]
    from_form = post(web, "/contests/test/news", {"Referer": f"http://testserver{news}"}).headers["location"]
    from_htmx = web.get("/account", headers={"HX-Current-URL": f"http://testserver{news}#questions"})
    assert (from_htmx.status_code, from_htmx.headers["hx-redirect"]) == (204, from_form)
    assert post(web, "/account/name", {"Referer": "http://testserver/setup/secret"}).headers["location"] == "/login"
    be(web, database, "ada")
    assert web.get(link).headers["location"] == "/organise/users?search=a%20b&after=c"
    assert web.get(from_form).headers["location"] == news
