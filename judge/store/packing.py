"""A batch's outcomes as bytes. Stored data is read for ever: a change needs a new FORMAT, beside this one."""

import json
import struct
import sys
import zlib
from array import array
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from judge.errors import JudgeFailure
from judge.outcomes import Move, Outcome, Verdict

FORMAT = 1
HIDDEN_LOGS = 3


class Packed(NamedTuple):
    format: int
    costs: bytes
    """Apart from the rest, so that statistics need not read moves."""
    outcomes: bytes


def pack(outcomes: Sequence[Outcome]) -> Packed:
    # Like values side by side compress far better than a record for each case.
    columns: dict[str, Sequence[object]] = {
        "verdicts": [outcome.verdict for outcome in outcomes],
        "lengths": [len(outcome.moves) for outcome in outcomes],
        "guesses": [move.guess for outcome in outcomes for move in outcome.moves],
        "replies": [move.reply for outcome in outcomes for move in outcome.moves],
        "details": [outcome.detail for outcome in outcomes],
        "logs": [outcome.log for outcome in outcomes],
    }
    if any(outcome.log_marks for outcome in outcomes):
        columns["log_marks"] = [outcome.log_marks for outcome in outcomes]
    text = json.dumps(columns, separators=(",", ":"), ensure_ascii=False).encode(errors="surrogatepass")
    costs = struct.pack(f"<{len(outcomes)}i", *(outcome.cost for outcome in outcomes))
    return Packed(FORMAT, zlib.compress(costs), zlib.compress(text))


def unpack_costs(format: int, costs: bytes) -> "array[int]":
    if format != FORMAT:
        raise JudgeFailure("unknown_format", f"These outcomes are in format {format}, which needs a newer Tenguess.")
    found = array("i", zlib.decompress(costs))
    if sys.byteorder == "big":
        found.byteswap()
    return found


def unpack(packed: Packed) -> list[Outcome]:
    costs = unpack_costs(packed.format, packed.costs)
    columns = json.loads(zlib.decompress(packed.outcomes))
    moves = map(Move, columns["guesses"], columns["replies"])
    marks = columns.get("log_marks") or [()] * len(costs)
    rows = zip(columns["verdicts"], costs, columns["lengths"], columns["details"], columns["logs"], marks, strict=True)
    return [
        Outcome(Verdict(verdict), cost, tuple(islice(moves, length)), detail, log, tuple(own_marks))
        for verdict, cost, length, detail, log, own_marks in rows
    ]


def moves_digest(outcomes: Sequence[Outcome]) -> bytes:
    return sha256(json.dumps([[move.guess for move in outcome.moves] for outcome in outcomes]).encode()).digest()


def keep_worst_logs(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """The outcomes with `log`, its marks and `detail` emptied, but for the worst few that have either."""
    with_output = [index for index, outcome in enumerate(outcomes) if outcome.log or outcome.detail]
    worst = nlargest(
        HIDDEN_LOGS, with_output, key=lambda index: (outcomes[index].verdict.is_fault, outcomes[index].cost)
    )
    emptied = set(with_output).difference(worst)
    return [
        replace(outcome, detail="", log="", log_marks=()) if index in emptied else outcome
        for index, outcome in enumerate(outcomes)
    ]
