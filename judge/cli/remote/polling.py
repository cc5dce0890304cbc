"""Polls a submission or a rejudge, and retries while the site is unreachable."""

import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar
from uuid import uuid4

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from judge.cli.output import errors
from judge.cli.remote.submission_views import no_worker
from judge.cli.terminal import warn
from judge.client import Client
from judge.client.organising import Organiser
from judge.errors import BadInput, JudgeFailure
from judge.schemas.management import RejudgeInfo
from judge.schemas.submissions import SubmissionInfo

FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 1.0
OUTAGE_SECONDS = 60.0
"""How long polling goes on with a site that does not respond, as during its restart."""
RANK_SECONDS = 10.0
UPLOAD_PAUSES = (0.5, 1.0, 2.0, 4.0)

Polled = TypeVar("Polled")


def upload(send: Callable[[str], SubmissionInfo], key: str | None) -> SubmissionInfo:
    """Tries again under one idempotency key: it may be only the response that was lost."""
    if key is None:
        key = uuid4().hex
    elif not re.fullmatch("[!-~]{1,200}", key):
        raise BadInput("bad_usage", "--idempotency-key takes one word of plain ASCII, of up to 200 characters.")
    for pause in UPLOAD_PAUSES:
        try:
            return send(key)
        except JudgeFailure as error:
            warn(f"{error.message} Trying again.")
            time.sleep(pause)
    try:
        return send(key)
    except JudgeFailure as error:
        advice = f"To try again with no risk of submitting twice, add: --idempotency-key {key}"
        raise JudgeFailure(error.code, f"{error.message} {advice}") from error


def wait_for_references(client: Client, contest: str) -> bool:
    """Whether they all play. With no worker for one, it does not wait."""
    organiser, plays = client.organise(contest), True
    for name, number in organiser.references().items():
        submission = client.submission(number)
        if not (submission.done or submission.progress.no_worker):
            errors.print(f"Trying the reference {name}. Ctrl-C stops only the waiting.", markup=False)
            polls = _polled(partial(client.submission, number), "The contest is saved.")
            submission = next(each for each in polls if each.done or each.progress.no_worker)
        plays &= submission.status not in ("rejected", "failed")
    return plays


def watch(client: Client, submission: SubmissionInfo) -> SubmissionInfo:
    """Shows progress until the submission is done."""
    if submission.done:
        return submission
    number, warned = submission.id, False
    resume = f"tenguess status {number} --wait"
    place = f" (place {submission.progress.place:,} in the queue)" if submission.progress.place else ""
    errors.print(f"Waiting for submission {number}{place}. If you stop, pick it up with: {resume}", soft_wrap=True)
    polls = _polled(lambda: client.submission(number), f"The submission is stored. Run: {resume}")
    with _bar() as bar:
        task = bar.add_task(submission.status)
        while not submission.done:
            progress = submission.progress
            if progress.no_worker and not warned:
                warn(no_worker(submission))
                warned = True
            doing = f"place {progress.place:,} in the queue" if progress.place else submission.status
            bar.update(task, description=doing, completed=progress.played, total=progress.total)
            submission = next(polls)
    # A long board's snapshot follows a result by a second or two. A frozen board gives no rank at all.
    if (
        submission.counted
        and not (submission.rank or submission.late)
        and not client.contest(submission.contest).frozen
    ):
        deadline = time.monotonic() + RANK_SECONDS
        while submission.counted and not submission.rank and time.monotonic() < deadline:
            submission = next(polls)
    return submission


def watch_rejudge(organiser: Organiser, rejudge: RejudgeInfo) -> RejudgeInfo:
    polls = _polled(organiser.rejudge, "The rejudge goes on.")
    with _bar() as bar:
        task = bar.add_task("rejudging")
        while rejudge.state == "running":
            bar.update(task, completed=rejudge.finished, total=rejudge.submissions)
            rejudge = next(polls)
    return rejudge


def _bar() -> Progress:
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    return Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)


def _polled(ask: Callable[[], Polled], advice: str) -> Iterator[Polled]:
    pause, responded_at = FIRST_PAUSE_SECONDS, time.monotonic()
    while True:
        time.sleep(pause)
        pause = min(pause * 1.2, LONGEST_PAUSE_SECONDS)
        try:
            yield ask()
            responded_at = time.monotonic()
        except JudgeFailure as error:
            if time.monotonic() - responded_at > OUTAGE_SECONDS:
                raise JudgeFailure(error.code, f"{error} {advice}") from error
