"""A contest's TOML text -> its tables, or an error that says where it is broken."""

import re
import tomllib
from typing import Any

from judge.schemas.fields import field_of

MAX_DEPTH = 8

# The parser takes quadratic time and memory for a dotted key, so an absurd one is refused before it starts.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*"|'[^'\n]*+')[ \t]*+){64}""")
_LONG_NUMBER = re.compile(r"\d[\d_]{100}")
_ADVICE = (
    ("[\u2018\u2019\u201c-\u201e\xab\xbb]", "The line has a word processor's curly quotes: type \" in their place."),
    ("[\xa0\u2000-\u200b\u202f\u3000\ufeff]", "The line has a no-break or invisible space: type it again."),
    (r"\\", "In double quotes a backslash starts an escape: write a path with / or in single quotes."),
    (r"^\s*\w+_at\s*=", "Write a time with its seconds and zone, as in 2030-06-01T18:00:00Z."),
    (r"^\s*\w+\s*=\s*[^\W\d]", "Put text in double quotes. A switch is true or false, in lower case."),
)


def parse(text: str) -> dict[str, Any]:
    """Raises ValueError, whose message starts with the line or the field where one is known."""
    if key := _LONG_KEY.search(text):
        raise ValueError(f"line {_line_of(key)}: the key is nested more than {MAX_DEPTH} deep.")
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(_explained(str(error), text)) from None
    except RecursionError:
        raise ValueError(f"its lists or tables are nested more than {MAX_DEPTH} deep.") from None
    except ValueError:  # Python's own limit on the digits of an integer.
        place = f"line {_line_of(number)}: " if (number := _LONG_NUMBER.search(text)) else ""
        raise ValueError(f"{place}the number is too large.") from None
    _check(tables, ())
    return tables


def _line_of(found: re.Match[str]) -> int:
    return 1 + found.string.count("\n", 0, found.start())


def _explained(message: str, text: str) -> str:
    reason, _, place = message.rpartition(" (at ")
    if not (found := re.match(r"line (\d+)", place)):
        return f"it ends too soon, perhaps inside a quote or a bracket that is not closed ({reason[:200]})."
    line = text.split("\n")[int(found[1]) - 1]
    advice = next((advice for pattern, advice in _ADVICE if re.search(pattern, line)), "")
    if reason.startswith("Cannot overwrite"):
        advice = "The key is given twice."
    return f"{found[0]}: this is not valid TOML ({reason[:200]}). {advice}".rstrip()


def _check(value: object, place: tuple[object, ...]) -> None:
    if len(place) > MAX_DEPTH:
        raise ValueError(f"{field_of(place[:1])}: it is nested more than {MAX_DEPTH} deep.")
    if isinstance(value, int) and value.bit_length() > 63:
        raise ValueError(f"{field_of(place)}: the number is too large.")
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _check(inner, (*place, key))
