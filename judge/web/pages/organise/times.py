"""Times as an organiser types them: on the clock of their own zone, which the form sends as `zone`.

Beside a field NAME go NAME.was, the stored moment, and NAME.shown, the text that stood for it. While that text is
unchanged the moment is kept as it is, whatever the browser and the server each know of the zone.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from judge.errors import BadInput
from judge.schemas.fields import YEARS

_CLOCK = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?")


def time_fields(name: str, moment: datetime | None, zone: tzinfo | None = None) -> dict[str, str]:
    """In UTC while the zone is not known. The page's script then writes them again in the reader's."""
    if moment is None:
        return {}
    shown = f"{moment.astimezone(zone or UTC):%Y-%m-%dT%H:%M:%S}".removesuffix(":00")
    return {name: shown, f"{name}.shown": shown, f"{name}.was": moment.isoformat()}


def zone_of(typed: Mapping[str, str]) -> tzinfo | None:
    name = typed.get("zone") or "UTC"
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return UTC if name == "UTC" else ZoneInfo(name)
    return None


def is_untouched(typed: Mapping[str, str], name: str) -> bool:
    clock = _clock(typed.get(name, "").strip())
    return clock is not None and f"{name}.was" in typed and clock == _clock(typed.get(f"{name}.shown", ""))


def read_time(typed: Mapping[str, str], name: str) -> datetime | None:
    text = typed.get(name, "").strip()
    if not text:
        return None
    clock = _clock(text)
    if clock is None or clock.year not in YEARS:
        reason = f"give a day and a time, in a year from {YEARS[0]} to {YEARS[-1]}, as in 2030-06-01 18:00"
        raise BadInput("bad_field", f"{name}: {reason}.", name)
    if is_untouched(typed, name):
        with suppress(ValueError):
            return datetime.fromisoformat(typed[f"{name}.was"])
    if (zone := zone_of(typed)) is None:
        reason = f"this site does not know your time zone, {typed['zone'][:60]}. Type the time again, in UTC"
        raise BadInput("unknown_zone", f"{name}: {reason}.", name)
    first, second = (clock.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    when = f"{clock:%H:%M} on {clock.day} {clock:%B %Y}"
    if first > second:
        reason = f"there is no {when} in {zone}, because the clocks go forward then. Choose another time"
        raise BadInput("skipped_time", f"{name}: {reason}.", name)
    which = typed.get(f"{name}.which")
    if first < second and which not in ("first", "second"):
        reason = f"{when} comes twice in {zone}, because the clocks go back then. Choose which one you mean"
        raise BadInput("ambiguous_time", f"{name}: {reason}.", name)
    return second if which == "second" else first


def _clock(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text) if _CLOCK.fullmatch(text) else None
    return None
