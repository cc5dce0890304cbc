"""Refuses a form that would overwrite a value its user has not seen.

The template gives the value that it shows to `parts.csrf(seen=...)`. The route gives the `seen` field and the current
value to `require_unchanged`, under the lock that it writes with. The refusal's page shows the current value, so the
form can then be sent again.
"""

from judge.schemas.refusals import Conflict
from judge.web.live import stamp_of


def require_unchanged(seen: str, current: object, change: str) -> None:
    """`change` says what happened, such as "The deadline was moved"."""
    if seen and seen != stamp_of(current):
        raise stale(change)


def stale(change: str) -> Conflict:
    advice = "Nothing was saved. Check the page, and send the form again if you still want to."
    return Conflict("stale_form", f"{change} after you opened the page. {advice}")
