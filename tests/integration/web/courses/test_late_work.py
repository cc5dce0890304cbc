import pytest

from judge.games import CaseSet
from judge.store.models import utc_now
from tests.support.cup import bot, refused, soon

HOUR = 3600


@pytest.fixture
def lenient(course):
    course.change(late_until=soon(days=3), late_penalty_per_day=0.1)
    return course


def hidden(course, number):
    """Whether the key, the archive, another's source and the final's cases are all refused. They open together."""
    paths = "/archive.zip", f"//submissions/{number}/source", f"//submissions/{number}/cases?set=final"
    shown = {course.send("GET", path, "cy").is_success for path in paths} | {course.get("", "cy")["key"] is not None}
    (is_shown,) = shown
    return not is_shown


def finals_of(course):
    course.advance()
    return [job for job in course.play() if job.case_set is CaseSet.FINAL]


def test_late_work_is_marked_on_the_same_final_less_its_penalty_and_takes_no_rank(lenient):
    course, first = lenient, lenient.judged("ada", 7)
    course.close()
    keys = {job.key for job in finals_of(course)}
    course.elapse(hours=25)
    assert (course.state(), course.ranks(), course.mark("ada")) == ("final", [(1, 7)], (60, True))
    late = course.judged("bob", 3, final=5)
    course.settle()
    assert (course.submission(late, "bob")["late"], course.submission(late, "bob")["final"]) == (True, None)
    assert (course.mark("bob"), hidden(course, first)) == ((80, False), True)
    course.set(late_until=utc_now())
    assert {job.key for job in finals_of(course)} == keys
    course.settle()
    bob = course.people()["bob"]
    assert (bob["status"], bob["late_seconds"] // HOUR, course.mark("bob")) == ("late", 25, (80, True))
    assert (course.ranks(), hidden(course, first)) == ([(1, 7)], False)
    assert refused(course.upload("cy"))[:2] == (409, "contest_closed")


def test_late_work_replaces_what_was_on_time_until_that_is_pinned_again(lenient):
    course = lenient
    pinned, other = course.judged("ada", 5), course.judged("ada", 4)
    course.do("PUT", "/entry/pin", "ada", submission=pinned)
    course.elapse(hours=2)
    late = course.judged("ada", 7)
    entry = course.get("/entry", "ada")
    assert (entry["counted"], entry["ranked"], entry["pinned"], course.mark("ada")) == (late, pinned, None, (54, False))
    assert refused(course.send("PUT", "/entry/pin", "ada", submission=other))[:2] == (409, "deadline_passed")
    assert course.do("PUT", "/entry/pin", "ada", submission=pinned)["pinned"] == pinned
    assert course.mark("ada") == (100, True)
    assert course.do("PUT", "/entry/pin", "ada", submission=None)["counted"] == late
    assert course.ranks() == [(1, 5)]


def test_an_extension_holds_up_the_key_and_not_the_results(course):
    first = course.judged("ada", 7)
    course.extend("bob", soon(days=2))
    course.elapse(hours=2)
    assert (course.state(), course.mark("ada"), hidden(course, first)) == ("final", (60, True), True)
    assert refused(course.send("GET", f"//submissions/{first}/cases?set=final", "ada"))[:2] == (403, "hidden_cases")
    course.judged("bob", 5)
    assert refused(course.upload("cy"))[:2] == (409, "contest_closed")
    assert refused(course.extend("bob", None)) == (409, "too_late", "ends_at")
    course.elapse(days=2)
    assert (course.mark("bob"), course.people()["bob"]["late_seconds"]) == ((100, True), 0)
    assert (course.ranks(), hidden(course, first)) == ([(1, 7)], False)


def test_in_a_freeze_the_final_waits_for_an_extension_and_ranks_its_work(course):
    course.change(freeze_at=soon(minutes=30))
    course.extend("bob", soon(days=1))
    course.elapse(hours=2)
    course.judged("bob", 5)
    assert course.get("/leaderboard?live=true")["set"] == "provisional"
    course.do("POST", "/unfreeze")
    course.settle()
    course.judged("bob", 4)
    assert (course.state(), course.ranks()) == ("final", [(1, 5)])


def test_after_the_key_was_public_an_extension_is_marked_on_new_cases_that_stay_hidden(course):
    first = course.judged("ada", 7)
    course.elapse(hours=12)
    key = course.get("", "bob")["key"]
    assert course.extend("bob", soon(days=1)).is_success
    assert hidden(course, first)
    late = course.judged("bob", 5)
    course.wait(days=1)
    course.set(reopened_at=utc_now().replace(year=2000))
    jobs = finals_of(course)
    assert (len(jobs), len({job.key for job in jobs}), key in {job.key.hex() for job in jobs}) == (3, 1, False)
    course.settle()
    assert (course.mark("bob"), course.mark("ada"), course.get("", "bob")["key"]) == ((100, True), (60, True), key)
    assert course.get(f"//submissions/{late}/cases?set=final", "bob")["cases"] == []
    assert (course.submission(late, "bob")["final"]["cost"], course.ranks()) == (5, [(1, 7)])

    course.do("POST", "/rejudge", reason="Again.")
    course.settle()
    course.do("POST", "/rejudge/apply")
    assert course.mark("bob") == (100, False)
    assert len(finals_of(course)) == 3
    assert course.mark("bob") == (100, True)


def test_an_extension_to_a_time_that_has_passed_excuses_lateness(lenient):
    course = lenient
    course.elapse(hours=2)
    course.judged("bob", 5)
    course.elapse(days=4)
    assert course.mark("bob") == (90, True)
    assert course.extend("bob", soon(days=-3)).is_success
    assert (course.mark("bob"), course.get()["key"] is None) == ((100, True), False)


def test_a_section_is_extended_beside_each_persons_own_extension(course):
    own, general, shared = soon(days=5), course.get()["ends_at"], soon(days=2)
    course.extend("ada", own)

    def days():
        return [course.get("/entry", name)["ends_at"][:10] for name in ("ada", "bob", "cy")]

    assert len(course.do("PUT", "/sections/deadline", section="a", ends_at=shared)["entrants"]) == 2
    assert days() == [own[:10], general[:10], shared[:10]]
    course.do("PUT", "/sections/deadline", section="A", ends_at=None)
    assert days() == [own[:10], general[:10], general[:10]]
    refusal = course.send("PUT", "/sections/deadline", section="C", ends_at=shared)
    assert refusal.json()["error"]["message"].endswith("The sections are: A, B.")


def test_the_late_window_changes_no_team_and_cancels_nothing_that_was_on_time(lenient):
    course = lenient
    course.change(team_size=2)
    queued = course.submit("ada")
    course.close()
    assert refused(course.send("PUT", "/entry/team", "ada", name="Owls"))[:2] == (409, "contest_closed")
    assert refused(course.send("POST", f"//submissions/{queued}/cancel", "ada"))[:2] == (409, "contest_closed")
    late = course.upload("ada", bot(4)).json()["id"]
    assert course.do("POST", f"//submissions/{late}/cancel", "ada")["status"] == "cancelled"


def test_the_window_cannot_leave_out_accepted_work_and_the_deadline_cannot_pass_it(lenient):
    course = lenient
    assert refused(course.send("PUT", "/deadline", ends_at=soon(days=4))) == (422, "bad_field", "ends_at")
    course.elapse(hours=2)
    course.judged("bob", 5)
    assert refused(course.edit(late_until=None)) == (409, "too_late", "late_until")
