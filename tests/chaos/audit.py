"""Holding what is stored against what was acknowledged, and against the undisturbed run."""

import re
from collections import Counter
from pathlib import Path

from sqlalchemy import func, select

from judge.games import CaseSet
from judge.queue import queue_name
from judge.scheduling.results import read_outcomes
from judge.store.models import Batch, Evaluation, Status, Submission
from tests.support.servers import is_alive

FLAWS = ("lost", "doubled", "stuck", "different")
SPARE_MESSAGES = 20


def result_of(session, submission):
    """Its status, and the verdict, cost and moves of each case of its practice and provisional sets."""
    played = {
        evaluation.case_set: (
            evaluation.tally,
            [(each.verdict, each.cost, each.moves) for each in read_outcomes(session, evaluation)],
        )
        for evaluation in _evaluations(session, submission)
        if evaluation.case_set is not CaseSet.FINAL
    }
    return submission.status, played


def _evaluations(session, submission):
    return session.scalars(select(Evaluation).where(Evaluation.submission_id == submission.id)).all()


def audit(database, uploads, undisturbed):
    """How many uploads have each flaw, and how many batches were played again. `undisturbed` is by bot."""
    found = Counter(dict.fromkeys(FLAWS, 0))
    with database.read() as session:
        for upload in uploads:
            submission = session.get(Submission, upload.id)
            if submission is None or submission.source != upload.source:
                found["lost"] += 1
                continue
            evaluations = _evaluations(session, submission)
            found["doubled"] += (
                session.scalar(select(func.count()).where(Submission.source == upload.source)) > 1
                or len({each.case_set for each in evaluations}) < len(evaluations)
                or any(each.tally.games > each.cases for each in evaluations)
            )
            if not all(each.status.is_settled for each in (submission, *evaluations)):
                found["stuck"] += 1
            elif upload.bot == "poison":
                found["different"] += submission.status is not Status.FAILED
            else:
                found["different"] += result_of(session, submission) != undisturbed[upload.bot]
            again = Batch.evaluation_id.in_([each.id for each in evaluations]), Batch.attempts > 1
            found["replayed"] += session.scalar(select(func.count()).where(*again))
    return found


def litter(rig, temporary):
    """What an idle server has left lying about. `temporary` is its TMPDIR."""
    running = set(rig.processes())
    found = [f"process {process.pid}" for process in rig.seen - running if is_alive(process)]
    found += [f"sandbox {process.pid}" for process in running if is_alive(process) and process.name() == "bwrap"]
    ours = {str(process.pid) for process in rig.seen}
    groups = Path("/sys/fs/cgroup").rglob("tenguess-*")
    found += [f"cgroup {group}" for group in groups if ours.intersection(re.findall(r"\d+", group.name)[:1])]
    found += [f"file {path}" for path in temporary.iterdir() if not path.name.startswith("tenguess-test-")]
    found += [f"file {path}" for path in rig.disk.glob("*/*/*.draft")]
    if rig.redis:
        with rig.redis.client() as client:
            messages = client.llen(queue_name("python")) + client.hlen("unacked")
    else:
        messages = len(list(rig.disk.glob("*/queue/*")))
    return found + [f"{messages} messages"] * (messages > SPARE_MESSAGES)
