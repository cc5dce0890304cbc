"""Plays the stored moves against the rules again. It shares the games with the referee, and nothing else."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

from judge.archive.findings import Findings, Where
from judge.archive.layout import CaseRecord
from judge.archive.reader import Archive
from judge.games import Case, CaseSet, Game, InvalidMove, Rules, make_cases
from judge.games.rules import MOST_MOVES
from judge.outcomes import Move, Verdict
from judge.schemas.standings import Row
from judge.schemas.terms import ContestTerms

_FOLLOW_FROM_MOVES = (Verdict.SOLVED, Verdict.OUT_OF_GUESSES)


@dataclass
class Score:
    """What one entry's moves really cost."""

    costs: "array[int]" = field(default_factory=lambda: array("H"))
    counts: Counter[tuple[Verdict, int]] = field(default_factory=Counter)


def replay_set(
    archive: Archive, terms: ContestTerms, game: Game, case_set: CaseSet, rows: Sequence[Row], findings: Findings
) -> dict[int, Score]:
    """The score of each submission that has just the set's cases, in order.

    All entries are read in step, so each case is made once, and only one is held.
    """
    assert terms.key
    size = getattr(terms.sizes, case_set)
    cases = make_cases(
        game, terms.rules, bytes.fromhex(terms.key), case_set, range(size), every_secret=terms.every_secret
    )
    places = {row.submission: Where.of(row, case_set) for row in rows}
    scores = {submission: Score() for submission in places}
    with ExitStack() as stack:
        records = {key: stack.enter_context(closing(archive.outcomes(key, case_set))) for key in places}
        for index, case in enumerate(cases):
            for submission, score in list(scores.items()):
                record = _next(records[submission], index, size, places[submission], findings)
                if record is None:
                    del scores[submission]
                    continue
                verdict, cost = _replay(game, terms.rules, case, record, places[submission], findings)
                score.costs.append(cost)
                score.counts[verdict, cost] += 1
            if not scores:
                break
            findings.cases += 1
        for submission in scores:
            if next(records[submission], None):
                findings.fail(places[submission], "cases", f"there are more outcomes than the set's {size:,} cases.")
    return scores


def _next(records: Iterator[CaseRecord], index: int, size: int, where: Where, findings: Findings) -> CaseRecord | None:
    record = next(records, None)
    if record is None:
        findings.fail(where, "cases", f"there are {index:,} outcomes, and the set has {size:,} cases.", index, size)
    elif record.case != index:
        findings.expect(where.at(index), "case", record.case, index)
        return None
    return record


def _replay(
    game: Game, rules: Rules, case: Case, record: CaseRecord, where: Where, findings: Findings
) -> tuple[Verdict, int]:
    """The verdict and cost that follow from the guesses, whatever replies were stored."""
    moves: list[Move] = []
    cost = 0
    ending = None
    for number, (written, reply) in enumerate(record.moves, 1):
        if ending:
            findings.fail(where.at(record.case, number), "move", f"the case had already ended as {ending}.", written)
            break
        guess = game.spelling(written)
        try:
            answer = game.answer(case, moves, guess)
        except InvalidMove as error:
            findings.fail(where.at(record.case, number), "guess", f"no reply is due. {error}", written)
            ending = Verdict.INVALID_MOVE
            break
        if reply != answer.reply:
            findings.expect(where.at(record.case, number), "reply", reply, answer.reply)
        moves.append(Move(guess, answer.reply))
        cost += answer.cost
        if answer.hit:
            ending = Verdict.SOLVED
        elif cost >= rules.limit or number == MOST_MOVES:
            ending = Verdict.OUT_OF_GUESSES
    findings.outcomes += 1
    findings.moves += len(moves)

    if ending is None:
        # Moves cannot show why a bot stopped, and every reason costs the same.
        ending = Verdict.GAVE_UP if record.verdict in _FOLLOW_FROM_MOVES else record.verdict
    if ending is not Verdict.SOLVED:
        cost = rules.penalty
    if (record.verdict, record.cost) != (ending, cost):
        findings.expect(where.at(record.case), "verdict", record.verdict, ending)
        findings.expect(where.at(record.case), "cost", record.cost, cost)
    return ending, cost
