"""Every route of the site, with the roles that it may ever answer. A new route needs a line here.

Parameters are filled in by themselves: those of a path by `Story.values`, and those of a query from QUERIES.
"""

from dataclasses import dataclass

from tests.system.secrecy.roles import ADMIN, ANYONE, MANAGERS, NO_ONE, ORGANISERS, TEAM, USERS
from tests.system.secrecy.story import IDLE, LATER, PLAIN, SLUG, SPEC

QUERIES = {
    "set": (None, "provisional", "final", "practice"),
    "live": (None, "true"),
    "submission": (None,),  # It only fills a field.
    "order": ("worst", None),
    "contest": (None, SLUG),
    "file": (None, "data.txt"),
    "hand": (None,),
    "help": ("hint",),
    "language": (None,),  # It only chooses a starter.
    # Head to head: by their ids, the owner's early and late submissions against the rival's.
    "first": ("5", "8"),
    "second": ("7",),
    "pick": (None,),
    "page": (None,),
    "round": (None,),  # test_rounds.py tries the numbers.
    "preview": (None, "true"),
    # These only shorten a list.
    **dict.fromkeys(("before", "asked_before", "after", "offset", "search", "entrant"), (None,)),
}
IN_TURN = {"order"}
"""These arrange what the others have chosen, so their values alternate and do not multiply the requests."""


@dataclass(frozen=True)
class Line:
    may: frozenset
    """Anyone else must be refused. In a contest by invitation, so must those who are not in it."""
    json: dict | None = None
    form: dict | None = None
    file: tuple | None = None
    stateless: bool = False
    """It reads no contest, so one state is enough."""
    fewer: dict | None = None
    """Values in place of those in QUERIES, where the rest cannot show more."""
    opens: bool = False
    """It can make the contest final, and then rightly answers with the key."""
    door: bool = False
    """It is the way into a contest by invitation, so it answers those who are outside."""
    succeeds: bool = True
    """Whether someone gets through in some state, which shows that the refusals are not of a bad request."""


API, PAGE = "/api/v1", "/contests/{slug}"
CONTEST = API + PAGE
DESK = f"{PAGE}/organise"
BOT = "plain.py", PLAIN

TABLE = {
    "GET /healthz": Line(ANYONE, stateless=True),
    # Outside the API the walk sends cookies, and none opens this. test_metrics.py tries the tokens.
    "GET /metrics": Line(NO_ONE, stateless=True, succeeds=False),
    "GET /openapi.json": Line(ANYONE, stateless=True),
    "GET /static/{path}": Line(ANYONE, stateless=True),
    f"GET {API}/games": Line(ANYONE, stateless=True),
    f"GET {API}/languages": Line(ANYONE, stateless=True),
    f"GET {API}/site": Line(ANYONE, stateless=True),
    f"PUT {API}/site": Line(ADMIN, {"signup_open": False}, stateless=True),
    f"GET {API}/site/status": Line(ORGANISERS, stateless=True),
    f"GET {API}/account": Line(USERS),
    f"PUT {API}/account/display-name": Line(USERS, {"display_name": "Renamed"}, stateless=True),
    f"PUT {API}/account/password": Line(USERS, {"new_password": "short"}, stateless=True, succeeds=False),
    f"GET {API}/account/sign-in": Line(USERS, stateless=True),
    f"GET {API}/account/tokens": Line(USERS, stateless=True),
    f"POST {API}/account/tokens": Line(USERS, {"label": "new"}, stateless=True),
    f"DELETE {API}/account/tokens/{{id}}": Line(ADMIN, stateless=True),
    f"GET {API}/account/data.zip": Line(USERS),
    f"POST {API}/account/delete": Line(USERS, {"name": "login.outsider"}, stateless=True),
    f"GET {API}/users": Line(ADMIN, stateless=True),
    f"PUT {API}/users/{{name}}/role": Line(ADMIN, {"role": "organiser"}, stateless=True),
    f"POST {API}/users/{{name}}/reset-password": Line(MANAGERS, stateless=True),
    f"GET {API}/log": Line(ORGANISERS),
    f"GET {API}/contests": Line(ANYONE),
    f"POST {API}/contests": Line(ORGANISERS, {"slug": "new", "title": "New", "game": "mastermind"}, stateless=True),
    f"GET {CONTEST}": Line(ANYONE),
    f"GET {CONTEST}/terms": Line(ANYONE),
    f"GET {CONTEST}/lists/{{name}}.txt": Line(ANYONE),
    f"GET {CONTEST}/leaderboard": Line(ANYONE),
    f"GET {CONTEST}/rounds": Line(ANYONE),
    f"GET {CONTEST}/history": Line(ANYONE),
    f"GET {CONTEST}/announcements": Line(ANYONE),
    f"GET {CONTEST}/archive.zip": Line(ANYONE),
    f"GET {CONTEST}/questions": Line(ANYONE),
    f"POST {CONTEST}/questions": Line(USERS, {"text": "Why?"}),
    f"POST {CONTEST}/submissions": Line(USERS, file=BOT),
    f"GET {CONTEST}/entry": Line(USERS),
    f"POST {CONTEST}/join": Line(USERS, {"code": "wrong"}),
    f"PUT {CONTEST}/entry/pin": Line(USERS, {"submission": None}),
    f"PUT {CONTEST}/entry/team": Line(USERS, {"name": "Renamed"}),
    f"POST {CONTEST}/entry/team/join": Line(USERS, {"code": "wrong"}, succeeds=False),
    f"DELETE {CONTEST}/entry/team": Line(USERS),
    f"GET {API}/submissions": Line(USERS),
    f"GET {API}/submissions/{{id}}": Line(USERS),
    f"POST {API}/submissions/{{id}}/cancel": Line(TEAM | {"rival"}),
    f"GET {API}/submissions/{{id}}/source": Line(ANYONE),
    f"GET {API}/submissions/{{id}}/source.zip": Line(ANYONE),
    f"GET {API}/submissions/{{id}}/cases": Line(ANYONE),
    f"GET {API}/submissions/{{id}}/cases/{{case_set}}/{{index}}": Line(ANYONE),
    f"GET {API}/submissions/{{id}}/compare/{{other}}": Line(ANYONE, fewer={"set": (None, "final")}),
    f"GET {CONTEST}/spec": Line(MANAGERS),
    f"PUT {CONTEST}": Line(MANAGERS, SPEC),
    f"PUT {CONTEST}/deadline": Line(MANAGERS, {"ends_at": LATER}),
    f"POST {CONTEST}/unfreeze": Line(MANAGERS, opens=True),
    f"POST {CONTEST}/rounds": Line(MANAGERS, succeeds=False),  # It does in test_rounds.py, without the deadline.
    f"GET {CONTEST}/invitation": Line(MANAGERS),
    f"POST {CONTEST}/invitation": Line(MANAGERS),
    f"POST {CONTEST}/announcements": Line(MANAGERS, {"text": "News."}),
    f"PUT {CONTEST}/questions/{{id}}/answer": Line(MANAGERS, {"text": "No."}),
    f"GET {CONTEST}/entrants": Line(MANAGERS),
    f"POST {CONTEST}/entrants": Line(MANAGERS, {"username": IDLE}),
    f"DELETE {CONTEST}/entrants/{{id}}": Line(MANAGERS),
    f"PUT {CONTEST}/entrants/{{id}}/deadline": Line(MANAGERS, {"ends_at": LATER}),
    f"POST {CONTEST}/entrants/{{id}}/disqualify": Line(MANAGERS, {"reason": "Copied."}),
    f"POST {CONTEST}/entrants/{{id}}/restore": Line(MANAGERS),
    f"PUT {CONTEST}/members/{{name}}/team": Line(MANAGERS, {"team": "Moved"}),
    f"POST {CONTEST}/roster": Line(MANAGERS, file=("class.csv", "name\nNew Pupil\n")),
    f"POST {CONTEST}/roster/reset-passwords": Line(MANAGERS, stateless=True),
    f"GET {CONTEST}/submissions": Line(MANAGERS),
    f"GET {CONTEST}/rejudge": Line(MANAGERS),
    f"POST {CONTEST}/rejudge": Line(MANAGERS, {"reason": "Again.", "submission": 1}),
    f"POST {CONTEST}/rejudge/apply": Line(MANAGERS, fewer={"preview": (None,)}),
    f"POST {CONTEST}/rejudge/drop": Line(MANAGERS),
    f"GET {CONTEST}/flags": Line(MANAGERS),
    f"GET {CONTEST}/log": Line(MANAGERS),
    f"GET {CONTEST}/standings.json": Line(MANAGERS),
    f"GET {CONTEST}/standings.csv": Line(MANAGERS),
    f"GET {CONTEST}/sources.zip": Line(MANAGERS),
    "GET /organise": Line(ORGANISERS),
    "GET /organise/new": Line(ORGANISERS, stateless=True),
    "POST /organise/new": Line(ORGANISERS, form={"title": "New", "game": "mastermind"}, stateless=True),
    "POST /organise/statement": Line(ORGANISERS, form={"statement": "New."}, stateless=True),
    f"GET {DESK}": Line(MANAGERS),
    f"GET {DESK}/edit": Line(MANAGERS),
    f"GET {DESK}/entrants": Line(MANAGERS),
    f"GET {DESK}/entrants/{{id}}": Line(MANAGERS),
    f"GET {DESK}/submissions": Line(MANAGERS),
    f"GET {DESK}/questions": Line(MANAGERS),
    f"GET {DESK}/flags": Line(MANAGERS),
    f"GET {DESK}/rejudge": Line(MANAGERS),
    f"GET {DESK}/rejudge/events": Line(MANAGERS),
    f"GET {DESK}/log": Line(MANAGERS),
    f"GET {DESK}/submissions/{{id}}/compare/{{other}}": Line(MANAGERS),
    f"GET {DESK}/standings.csv": Line(MANAGERS),
    f"GET {DESK}/standings.json": Line(MANAGERS),
    f"GET {DESK}/sources.zip": Line(MANAGERS),
    f"POST {DESK}/unfreeze": Line(MANAGERS),
    f"POST {DESK}/rounds": Line(MANAGERS, succeeds=False),
    f"POST {DESK}/invitation": Line(MANAGERS),
    f"POST {DESK}/rejudge/apply": Line(MANAGERS),
    f"POST {DESK}/rejudge/drop": Line(MANAGERS),
    # These show no more than the pages above, and one guard stands before all of them in every state.
    f"GET {DESK}/roster": Line(MANAGERS, stateless=True),
    f"GET {DESK}/exports": Line(MANAGERS, stateless=True),
    f"POST {DESK}/edit": Line(MANAGERS, form={"title": "Renamed", "team_size": "2"}, stateless=True),
    f"POST {DESK}/deadline": Line(MANAGERS, form={"ends_at": LATER[:16]}, stateless=True),
    f"POST {DESK}/roster": Line(MANAGERS, file=("class.csv", "name\nNew Pupil\n"), stateless=True),
    f"POST {DESK}/roster/reset-passwords": Line(MANAGERS, stateless=True),
    f"POST {DESK}/entrants/{{id}}/remove": Line(MANAGERS, stateless=True),
    f"POST {DESK}/announcements": Line(MANAGERS, form={"text": "News."}, stateless=True),
    f"POST {DESK}/questions/{{id}}/answer": Line(MANAGERS, form={"text": "No."}, stateless=True),
    f"POST {DESK}/rejudge": Line(MANAGERS, form={"reason": "Again."}, stateless=True),
    f"POST {DESK}/entrants": Line(MANAGERS, form={"username": IDLE}, stateless=True),
    f"POST {DESK}/entrants/{{id}}/deadline": Line(MANAGERS, form={"ends_at": LATER[:16]}, stateless=True),
    f"POST {DESK}/entrants/{{id}}/disqualify": Line(MANAGERS, form={"reason": "Copied."}, stateless=True),
    f"POST {DESK}/entrants/{{id}}/restore": Line(MANAGERS, stateless=True),
    f"POST {DESK}/entrants/{{id}}/move": Line(MANAGERS, form={"member": "login.owner"}, stateless=True),
    f"POST {DESK}/entrants/{{id}}/password": Line(MANAGERS, form={"member": "login.owner"}, stateless=True),
    "GET /signup": Line(ANYONE, stateless=True),
    # Hashing a password takes as long as fifty requests, so these two send a bad one.
    "POST /signup": Line(ANYONE, form={"name": "new", "password": "short"}, stateless=True, succeeds=False),
    "POST /login": Line(ANYONE, form={"name": IDLE, "password": "wrong"}, stateless=True, succeeds=False),
    "GET /login": Line(ANYONE, stateless=True),
    "POST /logout": Line(ANYONE, stateless=True),
    "GET /setup/{token}": Line(NO_ONE, stateless=True, succeeds=False),
    "POST /setup/{token}": Line(NO_ONE, stateless=True, succeeds=False),
    "GET /account": Line(USERS, stateless=True),
    "POST /account/name": Line(USERS, form={"display_name": "Renamed"}, stateless=True),
    "POST /account/password": Line(USERS, form={"new_password": "short"}, stateless=True, succeeds=False),
    "GET /account/data.zip": Line(USERS, stateless=True),  # The API's twin is asked in every state.
    "GET /account/delete": Line(USERS, stateless=True),
    "POST /account/delete": Line(USERS, form={"name": "login.outsider"}, stateless=True),
    # This site has no provider and no mail. tests/integration/web/sign_in tries these with both.
    f"POST {CONTEST}/roster/invitations": Line(MANAGERS, {"everyone": True}, stateless=True, succeeds=False),
    f"POST {DESK}/roster/invitations": Line(MANAGERS, stateless=True, succeeds=False),
    **dict.fromkeys(
        (
            *("GET /login/with/{provider}", "GET /login/with/{provider}/callback"),
            *("GET /login/link/{token}", "POST /login/link/{token}", "POST /login/link/{token}/join"),
            *("POST /account/identities", "POST /account/identities/{identity_id}/unlink"),
            *("GET /account/email/{token}", "POST /account/email/{token}"),
        ),
        Line(NO_ONE, stateless=True, succeeds=False),
    ),
    "GET /login/reset": Line(ANYONE, stateless=True, succeeds=False),
    "POST /login/reset": Line(ANYONE, stateless=True, succeeds=False),
    "POST /account/email": Line(USERS, stateless=True, succeeds=False),
    "POST /account/email/remove": Line(USERS, stateless=True),
    "GET /reference": Line(ANYONE, stateless=True),
    "GET /organise/site": Line(ORGANISERS, stateless=True),
    "GET /organise/site/events": Line(ORGANISERS, stateless=True),
    "GET /organise/log": Line(ORGANISERS, stateless=True),
    "GET /organise/users": Line(ADMIN, stateless=True),
    "POST /organise/users/{name}/role": Line(ADMIN, form={"role": "organiser"}, stateless=True),
    "POST /organise/users/{name}/reset-password": Line(ADMIN, stateless=True),
    "POST /organise/signup": Line(ADMIN, form={"state": "closed"}, stateless=True),
    f"GET {PAGE}/join": Line(USERS, door=True),
    f"GET {PAGE}/join/{{code}}": Line(ANYONE),
    f"POST {PAGE}/join": Line(USERS, form={"code": "wrong"}),
    f"GET {PAGE}/team": Line(USERS),
    f"POST {PAGE}/team": Line(USERS, form={"name": "Renamed"}),
    f"POST {PAGE}/team/join": Line(USERS, form={"code": "wrong"}, succeeds=False),
    f"POST {PAGE}/team/leave": Line(USERS),
    f"GET {PAGE}/news": Line(ANYONE),
    f"POST {PAGE}/news": Line(USERS, form={"text": "Why?"}),
    "POST /account/tokens": Line(USERS, stateless=True),
    "POST /account/tokens/{token_id}/revoke": Line(ADMIN, stateless=True),
    "GET /play": Line(ANYONE, stateless=True),
    "GET /play/{name}": Line(ANYONE, stateless=True),
    "POST /play/{name}": Line(ANYONE, form={"guess": "e"}, stateless=True),
    "GET /submissions/{submission_id}/cases": Line(ANYONE, fewer={"set": (None, "provisional", "final")}),
    "GET /submissions/{submission_id}/cases/{case_set}/{index}": Line(ANYONE),
    "GET /": Line(ANYONE),
    f"GET {PAGE}": Line(ANYONE),
    f"POST {PAGE}": Line(USERS, file=BOT),
    f"GET {PAGE}/leaderboard": Line(ANYONE, fewer={"set": (None, "provisional")}),
    f"GET {PAGE}/leaderboard/projector": Line(ANYONE),
    f"GET {PAGE}/leaderboard/events": Line(ANYONE, fewer={"set": (None,)}),
    f"GET {PAGE}/compare": Line(ANYONE, fewer={"set": (None, "final")}),
    f"GET {PAGE}/rounds": Line(ANYONE),
    f"GET {PAGE}/rounds/{{number}}": Line(ANYONE),
    f"GET {PAGE}/archive.zip": Line(ANYONE),
    "GET /submissions/{submission_id}": Line(ANYONE),
    "GET /submissions/{submission_id}/events": Line(USERS, stateless=True),  # It sends only hashes.
    "GET /submissions/{submission_id}/source": Line(ANYONE),
    "GET /submissions/{submission_id}/source.zip": Line(ANYONE),
    "GET /submissions/{submission_id}/edit": Line(ANYONE),
    "POST /submissions/{submission_id}/cancel": Line(TEAM | {"rival"}),
    "POST /submissions/{submission_id}/pin": Line(TEAM | {"rival"}),
    f"GET {PAGE}/submissions": Line(USERS),
    f"GET {PAGE}/submissions/events": Line(USERS, stateless=True),
    f"GET {PAGE}/lists/{{name}}.txt": Line(ANYONE),
    f"POST {PAGE}/try": Line(USERS, file=BOT),
    f"GET {PAGE}/try/{{trial_id}}": Line(frozenset({"owner"})),
    f"POST {CONTEST}/trials": Line(USERS, file=BOT),
    f"GET {API}/trials/{{id}}": Line(frozenset({"owner"})),
    f"GET {PAGE}/drafts": Line(USERS),
    f"POST {PAGE}/drafts": Line(USERS, file=BOT),
    f"GET {PAGE}/try/{{trial_id}}/cases/{{case_set}}/{{index}}": Line(frozenset({"owner"})),
    f"GET {PAGE}/events": Line(ANYONE, stateless=True),
    f"GET {PAGE}/news/events": Line(ANYONE, stateless=True),
    "POST /editor/read": Line(ANYONE, file=BOT, stateless=True),
}
