"""A contest's baselines, references and starters: checking them, and entering the bots."""

from io import BytesIO

from sqlalchemy.orm import Session

from judge.contests.games import baseline_names, require_game
from judge.contests.marks.warnings import last_uploads
from judge.contests.submissions.enqueue import CheckedUpload, Upload, check_upload
from judge.errors import BadInput
from judge.games import Game, Rules
from judge.scheduling.completion import cancel_evaluations
from judge.scheduling.enqueue import start_judging
from judge.scheduling.leases import lock_submission
from judge.schemas.specs import NewContest
from judge.store.models import Contest, Entrant, Evaluation, Reference, Status, name_key, utc_now
from submissions.errors import ExplainedError
from submissions.intake.entry import EntryLimits
from submissions.languages import get_language

BOT_FIELDS = ("baselines", "references", "starters")


def set_bots(contest: Contest, wanted: NewContest) -> None:
    contest.baselines = _chosen_baselines(require_game(contest), contest.rules, wanted)
    contest.references, contest.starters = _checked_references(contest, wanted), _checked_starters(wanted)


def _chosen_baselines(game: Game, rules: Rules, wanted: NewContest) -> list[str] | None:
    """In the game's order and spelling, or None for all but those that are written for the adversary."""
    known = {_key(baseline.name): baseline.name for baseline in game.baselines}
    for name in wanted.baselines or ():
        if _key(name) not in known:
            message = f"baselines: {game.title} has no baseline {name!r}. It has: {', '.join(known.values())}."
            raise BadInput("unknown_baseline", message, "baselines")
    usual = {_key(baseline.name) for baseline in game.baselines if not baseline.for_adversary}
    default = known if rules.has_adversary else usual
    keys = set(default if wanted.baselines is None else map(_key, wanted.baselines))
    return None if keys == usual else [name for key, name in known.items() if key in keys]


def _key(name: str) -> str:
    return name_key(name.replace("-", " ").replace("_", " "))


def _checked_references(contest: Contest, wanted: NewContest) -> tuple[Reference, ...]:
    """With the checks of an upload. Whether one loads and plays is known only once a worker has tried it."""
    references = tuple(Reference(**dict(given)) for given in wanted.references or ())
    taken = {_key(baseline.name) for baseline in require_game(contest).baselines}
    for reference in references:
        about = f"references: {reference.name!r}"
        if _key(reference.name) in taken:
            raise BadInput("bad_field", f"{about} is the name of a baseline or of another reference.", "references")
        taken.add(_key(reference.name))
        try:
            _checked(contest, reference.filename, reference.source.encode())
        except BadInput as error:
            raise BadInput(error.code, f"{about} cannot be used. {error.message}", "references") from None
    return references


def _checked_starters(wanted: NewContest) -> dict[str, str]:
    """A starter need not play: it may be a skeleton to fill in."""
    try:
        return {get_language(name).id: source for name, source in (wanted.starters or {}).items()}
    except ExplainedError as error:
        raise BadInput(error.code, f"starters: {error.message}", "starters") from None


def _checked(contest: Contest, filename: str, source: bytes) -> CheckedUpload:
    # A contest's cap on size is for its entrants.
    limits = EntryLimits(require_game(contest).limits.source_bytes)
    return check_upload(contest, Upload(BytesIO(source), filename), limits)


def enter_baselines(session: Session, contest: Contest) -> None:
    """Makes the entered bots those that the contest names. A changed reference counts once it has been judged."""
    names = baseline_names(contest)
    built_in = (each for each in require_game(contest).baselines if each.name in names)
    wanted = {each.name: (each.filename, each.read()) for each in built_in}
    references = {each.name: (each.filename, each.source.encode()) for each in contest.references}
    entered = last_uploads(session, contest)
    for name, (filename, source) in (wanted | references).items():
        last = entered.pop(name, None)
        entrant = last.entrant if last else Entrant(contest=contest, baseline=name, is_reference=name in references)
        entrant.removed_at = None
        is_current = last and (not entrant.is_reference or (last.filename, last.source) == (filename, source))
        if not last or not is_current or last.status in (Status.CANCELLED, Status.FAILED):
            submission = _checked(contest, filename, source).submission(utc_now())
            submission.entrant = entrant
            start_judging(session, submission)
    for last in entered.values():  # Its rows stay, since a past round may show them.
        last.entrant.removed_at = last.entrant.removed_at or utc_now()
        if not lock_submission(session, last.id).status.is_settled:
            cancel_evaluations(session, Evaluation.submission_id == last.id, "Taken out of the contest.")
