"""A site with something behind every address, so that a fuzzer gets past 404."""

from sqlalchemy import delete

from judge.accounts.tokens import issue_token, start_session
from judge.accounts.users import find_user
from judge.store.models import Role, Token
from tests.support.cup import Cup, soon
from tests.support.rows import FIRST_FIT

ROLES = {"admin": "root", "entrant": "ada", "guest": None}
SPEC = {
    "title": "Cup",
    "game": "guess-the-word",
    "words": ["acckzz", "ccbazz", "eiowzz", "abcczz"],
    "settings": {"limit": 10},
    "languages": ["python"],
    "limits": {"memory_mib": 256},
    "quotas": {"per_day": 100_000, "pending": 1_000, "gap_seconds": 0},
    "team_size": 3,
    "statement": "Guess.",
    "practice_games": 2,
    "provisional_games": 3,
    "final_games": 3,
    "open_sources": True,
}
REAL = {
    **dict.fromkeys(["slug", "contest"], ("open", "open", "open", "over", "closed")),
    **dict.fromkeys(["id", "other", "submission_id", "trial_id", "token_id", "submission", "entrant"], range(1, 16)),
    **dict.fromkeys(["first", "second", "pick", "before"], range(1, 16)),
    "name": ("bob", "bob", "words", "guess-the-word", "mastermind"),
    "username": ("bob", "ada"),
    "member": ("bob",),
    "case_set": ("practice", "provisional", "final"),
    "index": (0, 1),
    "game": ("guess-the-word",),
    "language": ("python",),
    "style": ("function",),
    "step": ("save", "preview", "rejudge"),
    "ends_at": ("2999-01-01T00:00:00Z", "2999-06-01 00:00"),
    "zone": ("UTC", "Europe/Paris"),
    "source": (FIRST_FIT.decode(),),
    "file": (FIRST_FIT, b"name,id,team\nCy Young,1,Red\n"),
}
"""Values that name something, by the name of their parameter or field."""


class Target:
    def __init__(self, app, url, http):
        self.app, self.url, self.http, self.database = app, url, http, app.state.backend.database
        cup = Cup(http, self.database)
        for slug, access in (("open", "public"), ("over", "public"), ("closed", "invitation")):
            cup.slug = slug
            cup.do("POST", "//contests", slug=slug, access=access, ends_at=soon(days=1), **SPEC)
            if access == "public":
                cup.submit("ada", 3)
                cup.submit("bob", 4)
                cup.do("POST", "/questions", "ada", text="Why?")
            if slug == "over":
                cup.do("POST", "/trials", "ada", files={"file": ("bot.py", FIRST_FIT)})
                cup.play()
                cup.close()
        cup.settle()
        self.renew()

    def renew(self):
        """Gives each role a token and a session, since a fuzzer ends them."""
        self.tokens, self.sessions = {"guest": None}, {"guest": None}
        with self.database.write() as session:
            session.execute(delete(Token))
            for role in ("admin", "entrant"):
                user = find_user(session, ROLES[role])
                user.role = Role(role)
                self.tokens[role] = issue_token(session, user, "fuzz")
                self.sessions[role] = start_session(session, user)
