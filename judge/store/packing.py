"""A batch's outcomes as bytes. Stored data is read for ever: a change needs a new FORMAT, beside this one."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge.errors import JudgeFailure
from judge.outcomes import Move, Outcome, Verdict

FORMAT = 2
"""Format 1 has no luck after the costs."""
HIDDEN_LOGS = 3


class Packed(NamedTuple):
    format: int
    costs: bytes
    """The costs and then the luck, apart from the rest, so that statistics need not read moves."""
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
    numbers = np.array([[outcome.cost for outcome in outcomes], [outcome.luck for outcome in outcomes]], "<i4")
    return Packed(FORMAT, zlib.compress(numbers.tobytes()), zlib.compress(text))


def unpack_numbers(format: int, costs: bytes) -> NDArray[np.int32]:
    """Two rows: each case's cost, and its luck."""
    if format not in (1, FORMAT):
        raise JudgeFailure("unknown_format", f"These outcomes are in format {format}, which needs a newer Tenguess.")
    data = zlib.decompress(costs)
    return np.frombuffer(data + bytes(len(data)) if format == 1 else data, "<i4").reshape(2, -1)


def unpack(packed: Packed) -> list[Outcome]:
    costs, luck = unpack_numbers(packed.format, packed.costs).tolist()
    columns = json.loads(zlib.decompress(packed.outcomes))
    moves = map(Move, columns["guesses"], columns["replies"])
    marks = columns.get("log_marks") or [()] * len(costs)
    texts = columns["verdicts"], columns["lengths"], columns["details"], columns["logs"]
    return [
        Outcome(Verdict(verdict), cost, tuple(islice(moves, length)), detail, log, tuple(own_marks), own_luck)
        for verdict, length, detail, log, own_marks, cost, own_luck in zip(*texts, marks, costs, luck, strict=True)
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
