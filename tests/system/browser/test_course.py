"""One graded course on an empty site, from a Canvas gradebook and back, with a real provider and mail server."""

import re
from datetime import timedelta
from pathlib import Path

from playwright.sync_api import expect
from sqlalchemy import select

from judge.store.models import Contest, Entrant, Member, Role, Submission, utc_now
from tests.support.browsing import inspect
from tests.support.commands import Person, run
from tests.support.rows import FIRST_FIT
from tests.support.waiting import wait_for

HOME, DESK = "/contests/homework", "/contests/homework/organise"
PHONE = {"viewport": {"width": 390, "height": 800}}
STUDENTS = "Ada", "Bob", "Cy", "Dee", "Eve"
GRADEBOOK = (
    "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Essay (54),Homework 1 (55),Current Score\r\n"
    "    Points Possible,,,,,10.00,100.00,(read only)\r\n"
    + "".join(
        f'"Pupil, {name}",{100 + row},S00{row},{name.lower()}@school.example,Section {"AB"[row % 2]},7.50,{{}},75\r\n'
        for row, name in enumerate(STUDENTS)
    )
    + f'"Student, Test",999,,{"0f" * 20},Section A and Section B,,,\r\n'
)
TOP = b"""
class Solution:
    def findSecretWord(self, words, master):
        while words:
            letters = [Counter(word[place] for word in words) for place in range(6)]
            guess = max(words, key=lambda word: sum(letters[place][word[place]] for place in range(6)))
            reply = master.guess(guess)
            if reply == 6:
                return
            words = [word for word in words if sum(map(str.__eq__, word, guess)) == reply]
"""
ADAS = b"""
def overlap(one, other):
    return len([1 for a, b in zip(one, other) if a == b])

def split_sizes(probe, pool):
    sizes = [0] * 7
    for entry in pool:
        sizes[overlap(probe, entry)] += 1
    return sizes

class Solution:
    def findSecretWord(self, words, master):
        pool, turns = sorted(words), 0
        while turns < 10:
            ranked = sorted((max(split_sizes(probe, pool)), probe) for probe in pool)
            probe, turns = ranked[0][1], turns + 1
            told = master.guess(probe)
            if told == len(probe):
                break
            pool = list(filter(lambda entry: overlap(entry, probe) == told, pool))
"""
COPY = (
    ADAS.replace(b"pool", b"left")
    .replace(b"probe", b"word")
    .replace(b"ranked[0][1]", b"min(ranked[::-1], key=itemgetter(0))[1]")
    .replace(b"            told =", b"            print(word)\n            told =")
)
BLIND = (
    b"class Solution:\n    def findSecretWord(self, words, master):\n        any(master.guess(w) == 6 for w in words)\n"
)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def tab(page, name):
    page.get_by_role("navigation", name="Organise this contest").get_by_role("link", name=name).click()
    inspect(page)


def file(name, content):
    return {"name": name, "mimeType": "text/plain", "buffer": content}


def clock(**span):
    return f"{utc_now() + timedelta(**span):%Y-%m-%dT%H:%M}"


def elapse(campus, **span):
    """Moves every stored deadline and upload that far into the past."""
    times = {
        Contest: ("ends_at", "late_until", "reopened_at"),
        Submission: ("created_at",),
        Entrant: ("ends_at",),
        Member: ("ends_at",),
    }
    with campus.database.write() as session:
        for model, names in times.items():
            for row in session.scalars(select(model)).all():
                for name in filter(row.__getattribute__, names):
                    setattr(row, name, getattr(row, name) - timedelta(**span))


def submit(page, source, mark):
    page.goto(HOME)
    page.locator("#editor input[name=file]").set_input_files(file("bot.py", source))
    press(page, "Submit")
    expect(page.get_by_role("heading", name=f"Your provisional mark: {mark}")).to_be_visible()


def final_mark(page, mark):
    page.goto(f"{HOME}/submissions")
    expect(page.get_by_role("heading", name=f"Your mark: {mark}")).to_be_visible()


def ranks(campus, teacher):
    rows = campus.api(teacher, "GET", f"{HOME}/leaderboard")["rows"]
    return [(row["rank"], row["name"], row["score"], row["submission"]) for row in rows]


def set_up(campus, teacher, assistant):
    desk = campus.visit("/organise/new", teacher, timezone_id="UTC")
    for section in ("For a class", "Scoring and the freeze"):
        desk.get_by_text(section, exact=True).click()
    typed = {"title": "Homework", "ends_at": clock(days=1), "late_until": clock(days=3), "late_penalty_per_day": "10"}
    for name, text in (typed | {"practice_games": "2", "provisional_games": "150", "final_games": "150"}).items():
        desk.locator(f"input[name={name}]").fill(text)
    for choice in ("Only people I invite", "Each their own row"):
        desk.get_by_label(choice).check()
    press(desk, "Preview")
    press(desk, "Create the contest")

    tab(desk, "References")
    for box in desk.locator("[name=baseline]").all():
        box.uncheck()
    press(desk, "Save the baselines")
    for name, mark, source in (
        ("Pass", "60", FIRST_FIT),
        ("Top", "100", TOP + b"nothing = (\n"),
        ("Top", "100", TOP),
    ):
        desk.locator("[name=name]").fill(name)
        desk.locator("[name=mark]").fill(mark)
        desk.get_by_label("Source file").set_input_files(file("own.py", source))
        press(desk, "Save the reference")
        if b"nothing" in source:
            expect(desk.get_by_text("The reference 'Top' does not play.")).to_contain_text("nothing")
    expect(desk.locator("#references .badge, #references .notice")).to_have_count(0)
    desk.get_by_label("Starter file").set_input_files(file("starter.py", b"# Your strategy goes here.\n" + BLIND))
    press(desk, "Save the starter")
    inspect(desk)

    tab(desk, "Class list")
    desk.locator("[name=file]").set_input_files(file("grades.csv", GRADEBOOK.format(*[""] * 5).encode()))
    desk.locator("form:has([name=file]) button").first.click()
    desk.locator("button[name=plan]").click()
    expect(desk.get_by_role("heading", name="5 people are in")).to_be_visible()
    tab(desk, "Staff")
    desk.get_by_label("Username").fill(assistant.name)
    press(desk, "Add")
    return desk


def test_a_course_from_its_class_list_to_its_gradebook(campus, tmp_path):
    teacher, assistant = campus.person("teacher", Role.ORGANISER), campus.person("assistant")
    desk = set_up(campus, teacher, assistant)
    ada, bob, cy = (campus.sign_in(f"{name}@school.example", HOME, **PHONE) for name in ("ada", "bob", "cy"))
    tab(desk, "Class list")
    press(desk, "Mail the invitations")
    dee = campus.visit(campus.mailbox.link("dee@school.example"))
    dee.get_by_label("New password").fill("correct horse")
    press(dee, "Set password and sign in")
    dee.goto(HOME)
    expect(dee.locator("#editor")).to_contain_text("Your strategy goes here")

    submit(ada, ADAS, 100)
    inspect(ada)
    submit(bob, COPY, 100)
    submit(cy, BLIND, 0)
    elapse(campus, days=1, hours=2)
    final_mark(ada, 100)
    ada.goto(f"{HOME}/leaderboard")
    expect(ada.get_by_role("rowheader", name="Anonymous")).to_have_count(2)
    inspect(ada)
    decided = ranks(campus, teacher)

    submit(cy, FIRST_FIT, 54)  # Two hours late.
    assert campus.api(teacher, "GET", HOME)["key"] is None
    elapse(campus, days=2)
    final_mark(cy, 54)
    inspect(cy)
    wait_for(lambda: campus.api(teacher, "GET", HOME)["key"])

    helping = campus.visit(DESK, assistant, timezone_id="UTC", **PHONE)
    expect(helping.get_by_role("link", name="Settings")).to_have_count(0)
    tab(helping, "Marks")
    helping.get_by_role("link", name="Pupil, Dee").click()
    expect(helping.get_by_text("marked on new hidden cases")).to_be_visible()
    helping.get_by_label("Their deadline").fill(clock(days=1))
    press(helping, "Extend")
    inspect(helping)
    submit(dee, TOP, 100)  # The key is random, so each bot here equals a reference or is far from its limit.
    elapse(campus, days=1)
    final_mark(dee, 100)

    tab(helping, "Flags")
    wait_for(lambda: helping.reload() and not helping.get_by_text("Look again").count())
    flag = helping.locator(".card").filter(has_text="Pupil, Bob")
    expect(flag).to_contain_text(re.compile("Similar source.*Pupil, Ada", re.DOTALL))
    flag.get_by_role("link", name="Compare with").click()
    inspect(helping)
    tab(helping, "Marks")
    helping.get_by_label("Section").select_option("Section B")
    press(helping, "Show")
    expect(helping.get_by_role("rowheader")).to_have_count(2)
    helping.get_by_role("link", name="Pupil, Bob").click()
    helping.get_by_label("New mark").fill("12,5")
    helping.get_by_label("Why").fill("Copied from a classmate.")
    helping.get_by_role("button", name="Set the mark").dblclick()
    final_mark(bob, 12.5)

    tab(desk, "Marks")
    desk.get_by_label("Gradebook").set_input_files(file("grades.csv", GRADEBOOK.format(*[""] * 5).encode()))
    desk.get_by_label("Column").fill("Homework 1")
    press(desk, "Fill it in")
    inspect(desk)
    with desk.expect_download() as download:
        desk.get_by_role("link", name="Download the gradebook").click()
    filled = GRADEBOOK.format(100, 12.5, 54, 100, "").encode()
    assert Path(download.value.path()).read_bytes() == filled
    assert ranks(campus, teacher) == decided

    command = Person(campus.url, assistant.token)
    (tmp_path / "grades.csv").write_bytes(GRADEBOOK.format(*[""] * 5).encode())
    into = "--into", tmp_path / "grades.csv", "--column", "Homework 1", "-o", tmp_path / "filled.csv"
    assert "with 4 marks" in command("contest", "export", "homework", "gradebook", *into)
    assert (tmp_path / "filled.csv").read_bytes() == filled
    marks = " ".join(command("contest", "marks", "homework", env={"COLUMNS": "200"}).split())
    assert re.search(r"54: as good as Pass, [^,]+ late, less 10%", marks), marks
    signed_in = {"TENGUESS_URL": campus.url, "TENGUESS_TOKEN": teacher.token}
    assert "Verified" in (verified := run("verify", f"{campus.url}{HOME}", env=signed_in).output), verified
