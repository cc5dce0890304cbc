from datetime import timedelta

import pytest
from sqlalchemy import select

from judge.contests.access import find_contest
from judge.store.models import Entrant, Member, Role, Submission
from tests.support.cup import Cup, bot, soon

ROSTER = "username,name,id,section\nada,Ada Lovelace,1,A\nbob,Bob Kahn,2,B\ncy,Cy Young,3,A and B\n"


class Course(Cup):
    """A teacher's contest by invitation, whose references cost 7 and 5 a case and earn 60 and 100."""

    def send(self, method, path="", who="teacher", **more):
        return super().send(method, path, who, **more)

    def do(self, method, path="", who="teacher", **body):
        return super().do(method, path, who, **body)

    @staticmethod
    def reference(name, mark, *costs, **options):
        return {"name": name, "filename": "own.py", "source": bot(*costs, **options).decode(), "mark": mark}

    def change(self, **fields):
        response = self.edit(**fields)
        assert response.is_success, response.text
        self.settle()

    def elapse(self, **span):
        """As if that much time had passed."""
        with self.database.write() as session:
            rows = {
                (find_contest(session, self.slug),): ("ends_at", "late_until", "freeze_at", "reopened_at"),
                tuple(session.scalars(select(Submission))): ("created_at",),
                tuple(session.scalars(select(Entrant))): ("ends_at",),
                tuple(session.scalars(select(Member))): ("ends_at", "section_ends_at"),
            }
            for row, name in ((row, name) for some, names in rows.items() for row in some for name in names):
                if getattr(row, name):
                    setattr(row, name, getattr(row, name) - timedelta(**span))
        self.settle()

    def extend(self, who, ends_at, by="teacher"):
        return self.send("PUT", f"/entrants/{self.entrant(who)}/deadline", by, ends_at=ends_at)

    def people(self, query=""):
        return {each["username"]: each for each in self.get(f"/standings.json{query}")["people"]}

    def marks(self):
        return {name: each["mark"] for name, each in self.people().items()}

    def mark(self, who):
        own = self.get("/entry", who)["mark"]
        return own["mark"], own["final"]

    def ranks(self):
        return [(rank, cost) for rank, _, cost in self.board() if rank]


@pytest.fixture
def course(web, database):
    """Its deadline is in an hour."""
    course = Course(web, database, "course")
    course.user("teacher", Role.ORGANISER)
    references = [course.reference("Pass", 60, 7), course.reference("Top", 100, 5)]
    fields = {"slug": "course", "title": "Course", "game": "guess-the-word", "access": "invitation", "baselines": []}
    course.do("POST", "//contests", **fields, ends_at=soon(hours=1), references=references, open_sources=True)
    course.change(practice_games=2, provisional_games=40, final_games=50)
    course.do("POST", "/roster", files={"file": ("class.csv", ROSTER)})
    return course
