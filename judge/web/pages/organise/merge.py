"""A Settings form saves only what its user changed, however long it was open.

The form's `base` field has a stamp of each value as it was shown. A field that still has that value takes the stored
one. A field that both its user and someone else have changed is a conflict.
"""

import json
from collections.abc import Mapping

from pydantic import TypeAdapter, ValidationError

from judge.errors import BadInput
from judge.games import Game
from judge.schemas.labels import label_of
from judge.store.models import Contest
from judge.web.forms.stale import stale
from judge.web.live import stamp_of
from judge.web.pages.organise.spec_form import TIMES, fields_of
from judge.web.pages.organise.times import is_untouched, time_fields, zone_of

_STAMPS = TypeAdapter(dict[str, str])
_EMPTY = stamp_of("")


def base_of(contest: Contest, game: Game) -> str:
    return json.dumps({name: stamp_of(value) for name, value in _stored(contest, game).items()})


def merge(typed: dict[str, str], contest: Contest, game: Game) -> None:
    """Brings what others have changed into `typed`, which is then based on the contest as it is now."""
    if "base" not in typed:
        return
    try:
        base = _STAMPS.validate_json(typed["base"])
    except ValidationError:
        raise BadInput("bad_field", "The form is damaged. Open Settings again.") from None
    stored, conflicts = _stored(contest, game), []
    for name in base | stored:
        was, theirs, own = base.get(name, _EMPTY), stored.get(name, ""), _value(typed, name)
        if stamp_of(theirs) == was or theirs == own:
            continue
        if stamp_of(own) != was:
            conflicts.append(label_of(name))
        elif name in TIMES:
            typed |= {name: ""} | time_fields(name, getattr(contest, name), zone_of(typed))
        else:
            typed[name] = theirs
            if not theirs:
                del typed[name]
    typed["base"] = base_of(contest, game)
    if conflicts:
        raise stale(f"Someone else also changed {', '.join(conflicts)}")


def require_merged(typed: Mapping[str, str], contest: Contest, game: Game) -> None:
    """Under the contest's lock, which is not held while the draft is made."""
    if "base" in typed and typed["base"] != base_of(contest, game):
        raise stale("Someone else changed the contest")


def _stored(contest: Contest, game: Game) -> dict[str, str]:
    fields = fields_of(contest, game)
    return {name: _value(fields, name) for name in fields if name.rpartition(".")[0] not in TIMES}


def _value(typed: Mapping[str, str], name: str) -> str:
    """A time's text depends on the zone, so one that is untouched stands for its moment."""
    return typed[f"{name}.was"] if name in TIMES and is_untouched(typed, name) else typed.get(name, "")
