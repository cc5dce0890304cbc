"""People at browsers. A test fails if any of their pages logs an error or asks another origin for anything."""

import re
import secrets
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from judge.accounts.tokens import issue_token, start_session
from judge.accounts.users import add_user
from judge.store.models import Role
from judge.web.auth.sessions import SESSION_COOKIE
from tests.support.rows import FIRST_FIT, open_contest
from tests.support.servers import bearer
from tests.support.waiting import PATIENCE

AXE = (Path(__file__).parents[1] / "system/browser/vendor/axe-core/axe.min.js").read_text()
MARKUP = "<img src=x id=injected>\"'&amp;"
"""For any text of a user's. `inspect` fails if it became an element."""
REFUSED = re.compile(r"the server responded with a status of (401|403|404|409|413|422|429)\b")
UNREACHED = re.compile(r"net::ERR_|^htmx:(afterRequest|sendError)")


def unique(stem):
    return f"{stem}-{secrets.token_hex(3)}"


@dataclass(frozen=True)
class Person:
    name: str
    token: str
    cookie: str


class Stage:
    def __init__(self, browser, site, database):
        self.site, self.database, self.url = site, database, site.url
        self._browser, self._contexts, self._problems = browser, [], []
        self.expected_refusals = 0
        """Chromium logs a page that comes with a 4xx status as an error. A test says how many it asks for."""

    def person(self, stem="ada", role=Role.ENTRANT, display_name=None, password=None):
        with self.database.write() as session:
            user = add_user(session, unique(stem), role=role, password=password)
            user.display_name = display_name or user.name
            return Person(user.name, issue_token(session, user, "test"), start_session(session, user))

    def api(self, person, method, path, **options):
        response = self.site.http.request(method, f"/api/v1{path}", headers=bearer(person.token), **options)
        assert response.is_success, response.text
        return response.json()

    def contest(self, organiser, baselines=False, **fields):
        """Its slug. It is small, so that it is judged at once."""
        small = {"practice_games": 4, "provisional_games": 20, "final_games": 20}
        defaults = {"slug": unique("cup"), "title": "Cup", "game": "guess-the-word", **small}
        if not baselines:
            return open_contest(self.database, organiser, **defaults | fields)
        return self.api(organiser, "POST", "/contests", json=defaults | fields)["slug"]

    def judged(self, person, slug, source=FIRST_FIT, filename="bot.py"):
        return self.site.result(person.token, self.site.submit(person.token, source, contest=slug, filename=filename))

    def visit(self, path, person=None, **options):
        """A page in a browser of its own. The options are those of Playwright's `new_context`."""
        # An animation would be drawn, frame by frame, on the cores that the site needs.
        context = self._browser.new_context(base_url=self.url, reduced_motion="reduce", **options)
        context.set_default_timeout(PATIENCE * 1000)
        self._contexts.append(context)
        if person:
            context.add_cookies([{"name": SESSION_COOKIE, "value": person.cookie, "url": self.url}])
        context.on("console", lambda message: message.type == "error" and self._problems.append(message.text))
        context.on("weberror", lambda error: self._problems.append(error.error.message))
        context.on("request", self._note_origin)
        page = context.new_page()
        page.goto(path)
        return page

    @contextmanager
    def outage(self):
        """Requests that fail in here are expected to."""
        before = len(self._problems)
        yield
        self._problems[before:] = [each for each in self._problems[before:] if not UNREACHED.search(each)]

    def slow_down(self, page, milliseconds=400):
        """Adds that latency to each request of the page."""
        devtools = page.context.new_cdp_session(page)
        conditions = {"offline": False, "latency": milliseconds, "downloadThroughput": -1, "uploadThroughput": -1}
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", conditions)

    def _note_origin(self, request):
        if not request.url.startswith(f"{self.url}/"):
            self._problems.append(f"A request to {request.url}")

    def __enter__(self):
        return self

    def __exit__(self, error, *_):
        for context in self._contexts:
            context.close()
        if error is None:
            assert [problem for problem in self._problems if not REFUSED.search(problem)] == []
            assert len(self._problems) == self.expected_refusals, self._problems


def inspect(page):
    """The page has no serious finding of axe, no element made of MARKUP, and no scrolling sideways."""
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        # As a script of its own, which Chromium compiles once for all the pages of a tab.
        devtools = page.context.new_cdp_session(page)
        devtools.send("Runtime.evaluate", {"expression": AXE})
        devtools.detach()
    findings = page.evaluate("""async () => {
        // A finding has the impact of its rule, so the milder rules need not run.
        const mild = axe._audit.rules.filter(({ impact }) => ["minor", "moderate"].includes(impact));
        const rules = Object.fromEntries(mild.map(({ id }) => [id, { enabled: false }]));
        const { violations } = await axe.run({ rules, resultTypes: ["violations"], preload: false });
        return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    }""")
    assert findings == [], (page.url, findings)
    assert page.locator("#injected").count() == 0, page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
