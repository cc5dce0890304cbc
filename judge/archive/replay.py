"""Plays the stored moves against the rules again. It shares only the games and the adversary with the referee."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from judge.archive.findings import Findings, Where
from judge.archive.layout import CaseRecord
from judge.archive.reader import Archive
from judge.games import Case, CaseSet, Game, InvalidMove, Rules, make_cases
from judge.games.adversary import Adversary
from judge.games.analysis.tree import is_one_tree
from judge.games.luck.model import MOST_MOVES as LUCK_MOVES
from judge.games.luck.model import LuckModel, luck_model
from judge.games.rules import MOST_MOVES
from judge.outcomes import SCORE_UNIT, Move, Outcome, Verdict
from judge.ranking import Tally
from judge.schemas.standings import Row
from judge.schemas.terms import ContestTerms

_FOLLOW_FROM_MOVES = (Verdict.SOLVED, Verdict.OUT_OF_GUESSES)
_OUTCOMES_AT_ONCE = 1_000
_LONGEST_GUESS = 1_024
"""The protocol carries no longer one. Cutting them bounds the memory that an altered archive can take."""


@dataclass
class Score:
    """What one entry's moves really come to."""

    scores: "array[int]" = field(default_factory=lambda: array("i"))
    tally: Tally = field(default_factory=Tally)


class _Replayed(NamedTuple):
    """An outcome whose luck has yet to be worked out."""

    where: Where
    case: Case
    outcome: Outcome
    stored_score: float | None


def replay_set(
    archive: Archive, terms: ContestTerms, game: Game, case_set: CaseSet, rows: Sequence[Row], findings: Findings
) -> dict[int, Score]:
    """The score of each submission that has just the set's cases, in order.

    All entries are read in step, so each case is made once, and only a few are held.
    """
    size = getattr(terms.sizes, case_set)
    model = luck_model(game, terms.rules) if terms.scoring == "luck_adjusted" else None
    places = {row.submission: Where.of(row, case_set) for row in rows}
    scores = {submission: Score() for submission in places}
    with ExitStack() as stack:
        records = {key: stack.enter_context(closing(archive.outcomes(key, case_set))) for key in places}
        replayed: list[_Replayed] = []
        for index, case in enumerate(_cases(terms, game, case_set)):
            for submission in list(scores):
                if record := _next(records[submission], index, size, places[submission], findings):
                    outcome = _replay(game, terms.rules, case, record, places[submission], findings)
                    replayed.append(_Replayed(places[submission].at(index), case, outcome, record.score))
                else:
                    del scores[submission]
            if not scores:
                break
            findings.cases += 1
            if len(replayed) >= _OUTCOMES_AT_ONCE or index == size - 1:
                _add_scores(scores, replayed, model, findings, stored=archive.format > 1)
                replayed.clear()
        for submission in scores:
            if next(records[submission], None):
                findings.fail(places[submission], "cases", f"there are more outcomes than the set's {size:,} cases.")
    for row in rows:
        if row.exact and terms.every_secret and (score := scores.get(row.submission)):
            outcomes = (_outcome(game, record) for record in archive.outcomes(row.submission, case_set))
            exact = is_one_tree(game, _cases(terms, game, case_set), islice(outcomes, size))
            score.tally = replace(score.tally, exact=exact)
    return scores


def _cases(terms: ContestTerms, game: Game, case_set: CaseSet) -> Iterator[Case]:
    assert terms.key
    indexes = range(getattr(terms.sizes, case_set))
    return make_cases(game, terms.rules, bytes.fromhex(terms.key), case_set, indexes, every_secret=terms.every_secret)


def _outcome(game: Game, record: CaseRecord) -> Outcome:
    moves = tuple(Move(game.spelling(guess), reply) for guess, reply in record.moves)
    return Outcome(record.verdict, record.cost, moves)


def _add_scores(
    scores: dict[int, Score],
    replayed: Sequence[_Replayed],
    model: LuckModel | None,
    findings: Findings,
    *,
    stored: bool,
) -> None:
    guesses = [[move.guess for move in each.outcome.moves] for each in replayed]
    luck = model.luck([each.case for each in replayed], guesses) if model else [0] * len(replayed)
    outcomes = defaultdict(list)
    for each, own in zip(replayed, luck, strict=True):
        outcome = replace(each.outcome, luck=own)
        outcomes[each.where.submission].append(outcome)
        if stored:
            findings.expect(each.where, "score", each.stored_score, outcome.score / SCORE_UNIT)
    for submission, score in scores.items():
        score.scores.extend(outcome.score for outcome in outcomes[submission])
        score.tally += Tally.of(outcomes[submission])


def _next(records: Iterator[CaseRecord], index: int, size: int, where: Where, findings: Findings) -> CaseRecord | None:
    record = next(records, None)
    if record is None:
        findings.fail(where, "cases", f"there are {index:,} outcomes, and the set has {size:,} cases.", index, size)
    elif record.case != index:
        findings.expect(where.at(index), "case", record.case, index)
        return None
    return record


def _replay(game: Game, rules: Rules, case: Case, record: CaseRecord, where: Where, findings: Findings) -> Outcome:
    """The verdict and cost that follow from the guesses, whatever replies were stored."""
    moves: list[Move] = []
    cost = 0
    ending = None
    answer_to = Adversary(game, case).answer if rules.has_adversary else partial(game.answer, case)
    for number, (written, reply) in enumerate(record.moves, 1):
        if ending:
            findings.fail(where.at(record.case, number), "move", f"the case had already ended as {ending}.", written)
            break
        guess = game.spelling(written)
        try:
            answer = answer_to(moves, guess)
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
    return Outcome(ending, cost, tuple(Move(guess[:_LONGEST_GUESS], reply) for guess, reply in moves[:LUCK_MOVES]))
