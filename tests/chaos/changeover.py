"""A contest beside the one that takes the uploads, whose round is ending whenever a fault strikes."""

from collections import Counter
from contextlib import suppress

from sqlalchemy import func, select

from judge.archive.reader import open_archive
from judge.archive.verification import verify
from judge.contests.access import find_contest
from judge.contests.leaderboard.selection import View, counted
from judge.games import CaseSet, get_game, make_cases
from judge.scheduling.results import read_outcomes
from judge.store.models import Batch, Evaluation, Status
from tests.chaos.traffic import BOTS, SIZES
from tests.support.rows import add_contest, first_fit_moves
from tests.support.servers import bearer
from tests.support.waiting import wait_for

SLUG = "rounds"
API = f"/api/v1/contests/{SLUG}"
ENTRIES = 2


class Changeover:
    def __init__(self, rig, traffic):
        self._rig, self._http, self._admin = rig, traffic.http, bearer(traffic.admin)
        add_contest(rig.database, SLUG, sizes=SIZES)
        for token in traffic.tokens[:ENTRIES]:
            sent = self._http.post(
                f"{API}/submissions", files={"file": ("bot.py", BOTS["first"])}, headers=bearer(token)
            )
            sent.raise_for_status()
        wait_for(lambda: len(self._http.get(f"{API}/leaderboard").json()["rows"]) == ENTRIES)

    def begin(self):
        self._rows = self._http.get(f"{API}/leaderboard").json()["rows"]
        self._http.post(f"{API}/rounds", headers=self._admin).raise_for_status()
        self._before = self._contest()

    def note_strike(self):
        self._was_under_way = self._contest().next_key is not None

    def _contest(self):
        with self._rig.database.read() as session:
            return find_contest(session, SLUG)

    def audit(self):
        """One new round must have begun, on the key that was announced, and the old one must verify."""
        before, found = self._before, Counter({"met a changeover": int(self._was_under_way)})
        with suppress(AssertionError):
            wait_for(lambda: self._contest().round > before.round)
        with self._rig.database.read() as session:
            contest = find_contest(session, SLUG)
            if contest.round == before.round:
                return found + Counter(stuck=1)
            cases = make_cases(
                get_game(contest.game), contest.rules, before.next_key, CaseSet.PROVISIONAL, range(SIZES.provisional)
            )
            expected, standing = list(map(first_fit_moves, cases)), counted(session, View(contest))
            own = (
                Evaluation.submission_id.in_([row["submission"] for row in self._rows]),
                Evaluation.round > before.round,
            )
            results = session.scalar(select(func.count()).where(*own, Evaluation.status == Status.JUDGED))
            found["lost"] = ENTRIES - len(standing)
            found["doubled"] = int(results > ENTRIES or contest.round > before.round + 1)
            found["different"] = sum(
                [list(each.moves) for each in read_outcomes(session, one)] != expected for one in standing
            )
            found["replayed"] = session.scalar(
                select(func.count(Batch.id)).join(Evaluation).where(*own, Batch.attempts > 1)
            )
        found["different"] += not self._old_round_holds(before.round)
        return found

    def _old_round_holds(self, number):
        path = self._rig.folder / "round.zip"
        path.write_bytes(self._http.get(f"{API}/archive.zip?round={number}").raise_for_status().content)
        with open_archive(path) as archive:
            result = verify(archive)
        return not result.findings.failed and [row.model_dump(mode="json") for row in result.rows] == self._rows
