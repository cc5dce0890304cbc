"""Taking secrets out of text that came from elsewhere, such as a driver's error."""

import os
import re
from urllib.parse import unquote

HIDDEN = "[hidden]"
SHORTEST_KNOWN = 4
"""A shorter one would be found in every line."""

# In each, the first group stays.
_SECRETS = re.compile(
    r"""
      (://[^\s:/@]*:)\S+(?=@)                                           # A URL's password.
    | ((?:password|passwd|token|secret)=)(?:'[^']*'|[^\s&]+)            # The same as an option.
    | (\bBearer\s)[\w.~+/=-]{16,}
    | ()tg_[\w-]{43}                                                    # An API token, a session or the setup link.
    | ()\$argon2\S+
    | (?<![0-9a-f])()[0-9a-f]{64,}                                      # A contest's key, or a token's digest.
    | (Failing\ row\ contains\ |parameter\ \$\d+\ =\ )(?s:.*)           # PostgreSQL quotes what it refuses.
    """,
    re.VERBOSE | re.IGNORECASE,
)


def scrub(text: str) -> str:
    for secret in _known():
        text = text.replace(secret, HIDDEN)
    return _SECRETS.sub(lambda found: "".join(filter(None, found.groups())) + HIDDEN, text)


def _known() -> list[str]:
    """Those in the settings, longest first. Of a password with a raw `@`, a driver takes a part for the host's name."""
    found = {os.environ.get("TENGUESS_METRICS_TOKEN", "")}
    for name in ("TENGUESS_DATABASE_URL", "TENGUESS_BROKER_URL"):
        for password in re.findall(r"(?<=://)[^:/]*:(.*)@", os.environ.get(name, "")):
            # One that is the user's name as well is no secret, and hiding it would garble every path that has it.
            if f"://{password}:" not in os.environ[name]:
                found |= {password, unquote(password), *password.split("@")[1:]}
    return sorted((secret for secret in found if len(secret) >= SHORTEST_KNOWN), key=len, reverse=True)
