"""Finding a name by a part of it, typed without its case or accents."""

import unicodedata

from anyascii import anyascii


def matches(wanted: str, name: str) -> bool:
    """`wanted` is `plain`. A name is also found by its spelling in ASCII, since Ł and Ø have no accent to drop."""
    return wanted in plain(name) or wanted in plain(anyascii(name))


def plain(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", " ".join(text.split()).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
