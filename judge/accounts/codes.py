"""Codes and first passwords that people read out and type."""

import hmac
import secrets

_SYMBOLS = "abcdefghjkmnpqrstuvwxyz23456789"  # None is easily taken for another.


def new_code() -> str:
    """59 random bits, as in `k3vd-x8ma-pq2e`."""
    return "-".join("".join(secrets.choice(_SYMBOLS) for _ in range(4)) for _ in range(3))


def normalise_code(typed: str) -> str:
    """The code that was meant, whatever the case, spaces and hyphens."""
    symbols = "".join(symbol for symbol in typed[:100].lower() if symbol.isascii() and symbol.isalnum())
    return "-".join(symbols[start : start + 4] for start in range(0, len(symbols), 4))


def is_code(typed: str, code: str) -> bool:
    return hmac.compare_digest(normalise_code(typed), code)
