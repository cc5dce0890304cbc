"""A submission, from the queue to its result."""

from fastapi import APIRouter, Request, Response

from judge.contests import access, reports
from judge.contests.descriptions import describe_contest
from judge.contests.games import installed_game
from judge.games import Cell, Game
from judge.outcomes import Move, Reply
from judge.schemas import CaseResult
from judge.web.backend import TheBackend
from judge.web.rendering import page
from judge.web.visitors import SignedIn, TheVisitor

router = APIRouter()


@router.get("/submissions/{submission_id}")
def submission(
    submission_id: int, request: Request, visitor: TheVisitor, user: SignedIn, backend: TheBackend
) -> Response:
    with backend.database.read() as session:
        sight = access.detailed_sight(session, user, submission_id)
        found = sight.submission
        info = reports.describe_submission(session, sight)
        entered = describe_contest(found.entrant.contest, user)
        source = reports.source_text(sight)
        game = installed_game(found.entrant.contest)
    worst_first = sorted(info.practice, key=lambda case: (case.verdict.is_fault, case.cost), reverse=True)
    practice = [(case, _drawn(game, case)) for case in worst_first] if game else []
    return page(request, visitor, "submission.html", submission=info, contest=entered, practice=practice, source=source)


def _drawn(game: Game, case: CaseResult) -> list[tuple[tuple[Cell, ...], Reply]]:
    return [(game.cells(case.secret, Move(guess, reply)), reply) for guess, reply in case.moves]
