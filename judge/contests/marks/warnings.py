"""What staff should know about their references before any mark is given."""

from itertools import combinations

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.contests.games import installed_game
from judge.contests.leaderboard.selection import View, counted
from judge.games.cases import MOST_ALIKE_CASES, are_alike
from judge.ranking.paired import Sample, cases_to_tell, compare
from judge.scheduling.results import read_samples
from judge.store.models import Contest, Entrant, Status, Submission

QUOTED = 600


def last_uploads(session: Session, contest: Contest) -> dict[str, Submission]:
    """By name, of each baseline and reference that was ever entered."""
    query = select(Entrant.baseline, Submission).join(Submission).where(Entrant.contest_id == contest.id)
    found = session.execute(query.where(Entrant.baseline.is_not(None)).order_by(Submission.id))
    return {name: submission for name, submission in found if name}


def reference_warnings(session: Session, contest: Contest) -> list[str]:
    """For staff alone, since they can quote a reference's source."""
    if not contest.references:
        return []
    evaluations = counted(session, View(contest), Entrant.is_reference & Entrant.is_listed)
    samples = dict(
        zip((each.submission.entrant.name for each in evaluations), read_samples(session, evaluations), strict=True)
    )
    warnings, uploads = [], last_uploads(session, contest)
    for name in (reference.name for reference in contest.references):
        if (last := uploads[name]).status in (Status.REJECTED, Status.FAILED):
            effect = " Its last working version still counts." if name in samples else ""
            effect = effect or " Until it does, marks leave it out and none is final." * (name in contest.marks)
            warnings.append(f"The reference {name!r} does not play.{effect} {(last.message or '')[:QUOTED]}")
    ranked = sorted((name for name in contest.marks if name in samples), key=contest.marks.__getitem__, reverse=True)
    pairs = (pair for pair in combinations(ranked, 2) if contest.marks[pair[0]] > contest.marks[pair[1]])
    return warnings + [text for high, low in pairs if (text := _too_close(contest, high, low, samples))]


def _too_close(contest: Contest, high: str, low: str, samples: dict[str, Sample]) -> str | None:
    """The provisional cases predict the final, which nobody has played yet."""
    penalty, sizes = contest.rules.penalty, contest.sizes
    now = compare(samples[high], samples[low], penalty)
    names = [f"{name!r} (mark {contest.marks[name]:g})" for name in (high, low)]
    if now.difference >= 0:
        return f"The reference {names[0]} scores no better than {names[1]}, so a bot can earn it by matching that."
    if now.exact:
        return None
    needed = cases_to_tell(samples[high], samples[low], penalty)
    effect = "so a bot that only matches the second can earn the mark of the first"
    game = installed_game(contest)
    if game and are_alike(game, contest.rules) and needed > MOST_ALIKE_CASES:
        return f"No set is long enough to tell {names[0]} from {names[1]}, {effect}. Choose two that differ more."
    if contest.ends_at and needed > sizes.final:
        advice = f"It takes about {needed:,}: raise final_games, or choose references that differ more."
        return f"The {sizes.final:,} final cases are too few to tell {names[0]} from {names[1]}, {effect}. {advice}"
    if now.verdict == "too_close":
        kind = "Provisional marks" if contest.ends_at else "Marks"
        advice = f"{kind} can be too high. It takes about {needed:,}: raise provisional_games."
        return f"The {sizes.provisional:,} provisional cases are too few to tell {names[0]} from {names[1]}. {advice}"
    return None
