"""Cuts a source into fragments: hashes of short runs of tokens, which a disguised copy mostly keeps.

All numbers are one token, and so are all strings. A name that the author chose stands for how far back it was last
used within the run, so renaming changes nothing, while `a[i] == b[i]` is not `a[i] == b[j]`. Winnowing (Schleimer,
Wilkerson and Aiken, 2003) then keeps the least hash of each few in a row.
"""

from collections import Counter
from zlib import crc32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from submissions.intake.fingerprint import tokens_and_names
from submissions.intake.plain_tokens import PlacedToken
from submissions.languages.tokens import STRING

RUN = 7
"""Tokens in a fragment."""
WINDOW = 2
"""Two sources that share RUN + WINDOW - 1 tokens in a row share a winnowed fragment."""

Fragments = NDArray[np.uint32]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def all_fragments(text: str, language: str) -> Fragments:
    """One for each run, in order."""
    return _read(text, language, placed=False)[1]


def winnow(fragments: Fragments) -> Fragments:
    return sliding_window_view(fragments, WINDOW).min(axis=1) if len(fragments) >= WINDOW else fragments


def lines_with(text: str, language: str, wanted: Fragments) -> set[int]:
    """The lines, from 0, that have more than half of their tokens in those fragments."""
    tokens, fragments = _read(text, language, placed=True)
    covered = np.zeros(len(tokens), bool)
    covered[np.flatnonzero(np.isin(fragments, wanted))[:, None] + np.arange(RUN)] = True
    balance = Counter[int]()
    for token, is_covered in zip(tokens, covered, strict=True):
        if isinstance(token, PlacedToken):
            balance[token.line] += 1 if is_covered else -1
    return set(+balance)


def _read(text: str, language: str, *, placed: bool) -> tuple[list[str], Fragments]:
    tokens, names = tokens_and_names(text, language, placed=placed)
    kinds = {token: crc32(_kind(token).encode(errors="replace")) for token in set(tokens)}
    codes = [kinds[token] for token in tokens]
    distances = [RUN] * len(tokens)
    last: dict[str, int] = {}
    for index, name in names:
        codes[index], distances[index] = 0, index - last.get(name, -RUN)
        last[name] = index
    count = max(0, len(tokens) - RUN + 1)
    code, distance, hashes = np.array(codes, np.uint64), np.array(distances, np.uint64), np.zeros(count, np.uint64)
    for place in range(RUN):
        back = distance[place : place + count]
        hashes = (hashes + code[place : place + count] + back * (back <= place) + np.uint64(1)) * _MULTIPLIER
    return tokens, (hashes >> np.uint64(32)).astype(np.uint32)


def _kind(token: str) -> str:
    return STRING if token[0] == STRING else "0" if token[0].isdigit() else token
