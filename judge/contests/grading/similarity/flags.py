"""A contest's flags: the exact ones, and the similar pairs that the last comparison stored."""

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.grading.similarity.candidates import HAS_SOURCE, Links
from judge.contests.grading.similarity.comparison import describe_comparison
from judge.contests.grading.similarity.exact import describe_flagged, exact_flags, with_people
from judge.contests.leaderboard.selection import View, marked
from judge.contests.sections import members_in
from judge.schemas.flags import Flagged, Match, MatchList
from judge.store.models import Contest, Entrant, SimilarPair, Submission


def list_flags(session: Session, viewer: access.Viewer, contest: Contest, section: str = "") -> MatchList:
    """With a section, the flags that name someone in it."""
    found = flags(session, contest, viewer)
    if section:
        wanted = {member.entrant_id for member in members_in(session, contest, section)}
        found = [match for match in found if any(each.entrant in wanted for each in match.submissions)]
    return MatchList(flags=found, comparison=describe_comparison(session, contest))


def flags(session: Session, contest: Contest, viewer: access.Viewer = None) -> list[Match]:
    """For its staff. An entry of an earlier contest is named only to a viewer who runs that one too."""
    evaluations = marked(session, View(contest))
    found, links = exact_flags(session, contest, evaluations), Links()
    for match in found:
        if not match.starter:
            links.join([each.name if each.baseline else each.entrant for each in match.submissions])

    own = select(SimilarPair).filter_by(contest_id=contest.id)
    named = (
        Submission.id.in_(own.with_only_columns(side)) for side in (SimilarPair.submission_id, SimilarPair.other_id)
    )
    read = with_people(select(Submission).join(Entrant).where(or_(*named), HAS_SOURCE))
    submissions = {each.id: each for each in session.scalars(read)}
    counting = {evaluation.submission_id for evaluation in evaluations}

    def describe(submission: Submission) -> Flagged:
        origin = submission.entrant.contest
        if origin.id == contest.id:
            return describe_flagged(submission, counting)
        if not access.runs(viewer, origin):
            return Flagged(origin="earlier_contest")
        place = {"origin": "earlier_contest", "contest": origin.slug}
        return describe_flagged(submission, counting).model_copy(update=place)

    for pair in session.scalars(own.order_by(SimilarPair.number)):
        numbers = sorted(filter(None, (pair.submission_id, pair.other_id)))
        if all(number in submissions for number in numbers):
            sides = sorted((submissions[number] for number in numbers), key=lambda it: it.entrant.contest_id)
            authors = [each.entrant.baseline or each.entrant_id for each in sides]
            built_in = [Flagged(origin="built_in", name=pair.built_in, baseline=True)] if pair.built_in else []
            if links.join([*authors, *(each.name for each in built_in)]):
                shown = [*built_in, *map(describe, sides)]
                found.append(Match(kind="similar", starter=False, similarity=pair.similarity, submissions=shown))
    return found
