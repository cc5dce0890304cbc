"""What a contest's description means by a field that it leaves out.

Leaving a field out never widens who can see a stored contest, and never changes how it is scored or marked. So those
fields keep their stored values, and null asks for the default. The others go back to their defaults.
"""

from typing import Any

from judge.contests.config.spec import spec_of
from judge.contests.games import installed_game
from judge.games.settings import default_penalty
from judge.schemas.fields import checked
from judge.schemas.specs import NewContest
from judge.store.models import Contest

_RESET = {"statement", "languages", "max_bytes", "quotas", "team_size", "open_sources", "round_hours"}


def fill_omitted(wanted: NewContest, contest: Contest) -> NewContest:
    given = wanted.model_dump(exclude_unset=True)
    if wanted.game != contest.game:
        return wanted  # It is refused for that, and not for a setting of the other game.
    kept: dict[str, Any] = spec_of(contest).model_dump(exclude=_RESET)
    # What only follows from another field goes on following it.
    game = installed_game(contest)
    if game and contest.rules.penalty == default_penalty(game, contest.rules.limit):
        del kept["settings"]["penalty"]
    if given.get("every_secret"):
        del kept["provisional_games"], kept["final_games"]
    tables = {name: kept[name] | given.get(name, {}) for name in ("settings", "limits")}
    return checked(NewContest, **kept | given | tables)
