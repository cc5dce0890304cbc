"""Every example of the API reference runs, once its words in capitals are filled in."""

import json
import re
import shlex
from itertools import pairwise

import pytest

from judge.accounts.users import find_user, new_password_hash
from judge.web.views.reference import groups_of
from tests.support.cup import soon
from tests.support.rows import FIRST_FIT

PASSWORD = "correct horse"
FILLED = {
    **dict.fromkeys(("PASSWORD", "OLD_PASSWORD", "NEW_PASSWORD"), PASSWORD),
    **dict.fromkeys(("ID", "OTHER", "INDEX"), "1"),
    **dict.fromkeys(("NAME", "USERNAME"), "bob"),
    "SLUG": "test",
    "GAME": "guess-the-word",
    "CASE_SET": "practice",
}
LATE = {"Move deadline": 1, "Delete account": 2}
"""They would take away what other examples need."""


def run_example(web, headers, curl):
    words = shlex.split(re.sub(r"\b[A-Z_]{2,}\b", lambda word: FILLED.get(word[0], word[0]), curl.replace("\\\n", "")))
    options = dict(pairwise(words))
    url = next(word for word in words if word.startswith("$SITE")).removeprefix("$SITE")
    content = b"name\nGrace Hopper\n" if "roster" in url else FIRST_FIT
    fields = [field.split("=") for option, field in pairwise(words) if option == "-F"]
    files = {name: ("bot.py", content) if value.startswith("@") else (None, value) for name, value in fields} or None
    method = options.get("-X", "POST" if files or "--json" in options else "GET")
    return web.request(method, url, headers=headers, json=json.loads(options.get("--json", "null")), files=files)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_no_example_is_refused_for_what_it_sends(web, cup, database):
    cup.user("bob")  # The token with the id 1, which an example revokes, must not be the caller's.
    cup.edit(team_size=2, ends_at=soon(days=1))
    cup.judged("bob")
    headers = cup.user("root")
    with database.write() as session:
        find_user(session, "root").password_hash = new_password_hash(PASSWORD, "password")
    routes = [route for group in groups_of(web.get("/openapi.json").json()).values() for route in group]
    routes.sort(key=lambda route: LATE.get(route.title, 0))
    responses = {route.title: run_example(web, headers, route.curl) for route in routes}
    # A 404 or a 409 is about the state of the contest, such as one that is not frozen.
    refused = {title: each.text for title, each in responses.items() if each.is_client_error}
    assert {title: text for title, text in refused.items() if responses[title].status_code not in (404, 409)} == {}
    assert not {"Change password", "Save contest", "Create contest", "Delete account"} & set(refused)
