"""Who asks. The owner and the teammate are one team, `assistant` is staff, and `stranger` is another organiser."""

ROLES = ("nobody", "outsider", "stranger", "rival", "owner", "teammate", "assistant", "organiser", "admin")

NO_ONE = frozenset()
ANYONE = frozenset(ROLES)
USERS = ANYONE - {"nobody"}
ADMIN = frozenset({"admin"})
MANAGERS = ADMIN | {"organiser"}
STAFF = MANAGERS | {"assistant"}
ORGANISERS = MANAGERS | {"stranger"}
TEAM = frozenset({"owner", "teammate"})
INVITED = STAFF | TEAM | {"rival"}
