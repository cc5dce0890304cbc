"""Submissions that the first release stored have no prepared program."""

from contextlib import closing

from sqlalchemy import select

from judge.games import CaseSet
from judge.store.database import Database
from judge.store.models import Evaluation, Program, Status
from judge.web import create_app
from tests.integration.store.test_populated import open_as_it_was
from tests.support.populated import visiting
from tests.support.servers import Running


def test_a_real_worker_plays_their_final_and_their_rejudge(server_settings, tmp_path):
    settings = server_settings.model_copy(update={"lease_seconds": 2})
    with closing(Database(settings)) as database:
        open_as_it_was(database, "0001")
        with visiting(create_app(settings), settings, database) as cup:
            cup.slug = "judging"
            (number,) = [each["id"] for each in cup.get("//submissions?contest=judging", "ada")["submissions"]]
            with Running(settings, tmp_path, "worker", "--workers", 1) as worker:
                worker.wait_for(lambda: cup.advance() or cup.state() == "final")
                final = cup.get(f"//submissions/{number}/cases?set=final")["cases"]
                cup.do("POST", "/rejudge", reason="An upgrade.", submission=number)
                worker.wait_for(lambda: cup.advance() or cup.get("/rejudge")["state"] == "ready")
            cup.do("POST", "/rejudge/apply")
            assert cup.get(f"//submissions/{number}/cases?set=final")["cases"] == final
            assert len(final) == 16
            assert all(case["moves"][-1] == [case["secret"], 6] for case in final)
        with database.read() as session:
            live = select(Evaluation.case_set, Evaluation.status).filter_by(submission_id=number, live=True)
            rejudged = session.execute(live.where(Evaluation.rejudge_id.is_not(None))).all()
            assert dict(rejudged) == dict.fromkeys(CaseSet, Status.JUDGED)
            assert session.scalars(select(Program.live).filter_by(submission_id=number)).all() == [True]
