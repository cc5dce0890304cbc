"""Who asks. The owner and the teammate are one team, and `stranger` organises another contest."""

ROLES = ("nobody", "outsider", "stranger", "rival", "owner", "teammate", "organiser", "admin")

NO_ONE = frozenset()
ANYONE = frozenset(ROLES)
USERS = ANYONE - {"nobody"}
ADMIN = frozenset({"admin"})
MANAGERS = ADMIN | {"organiser"}
ORGANISERS = MANAGERS | {"stranger"}
TEAM = frozenset({"owner", "teammate"})
INVITED = MANAGERS | TEAM | {"rival"}
