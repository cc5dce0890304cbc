"""Who the rows of a second roster are taken to be."""

import pytest

from judge.contests import access
from judge.contests.participants.roster.choices import read_choices
from judge.contests.participants.roster.importer import import_roster, preview_roster
from judge.contests.participants.roster.parser import read_roster
from tests.support.rows import add_contest


def arguments(line, **choices):
    roster = read_roster(f"name,id,username\n{line}\n".encode())
    return roster, read_choices([row.line for row in roster.rows], **choices)


@pytest.fixture
def ada(scene):
    [enrolled] = scene.call(import_roster, "olga", *arguments("Ada Lovelace,007,ada"))
    return enrolled


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("Ada Lovelace,007,", "matched"),
        ("Ada Lovelace,7.0,", "matched"),
        ("Ada Lovelace,,ADA", "matched"),
        ("Ada Lovelace,,", "matched"),
        ("ADA LOVELACE,007,", "renamed"),
        ("Ada Lovelace,008,", "new"),
        ("Alan Turing,,", "new"),
        ("Alan Turing,007,", "conflict"),
        ("Alan Turing,,ada", "conflict"),
        ("Ada Lovelace,007,countess", "conflict"),
    ],
)
def test_a_row_is_matched_only_if_its_name_id_and_username_agree(scene, ada, line, action):
    [row] = scene.call(preview_roster, "olga", *arguments(line)).rows
    assert (row.action, row.username) == (action, "ada" if action in ("matched", "renamed") else None)


def test_an_id_that_a_spreadsheet_damaged_does_not_replace_the_stored_one(scene, ada):
    [again] = scene.call(import_roster, "olga", *arguments("Ada Lovelace,7,"))
    assert (again.username, again.roster_id, again.password) == ("ada", "007", None)


def test_a_conflict_is_imported_only_once_the_organiser_has_decided_it(scene, ada):
    assert scene.refusal(import_roster, "olga", *arguments("Ada King,007,")) == "roster_conflict"
    assert scene.call(import_roster, "olga", *arguments("Ada King,007,", skip="all")) == []
    [same] = scene.call(import_roster, "olga", *arguments("Ada King,007,", same="2"))
    assert (same.username, same.roster_name, same.password) == ("ada", "Ada King", None)
    [other] = scene.call(import_roster, "olga", *arguments("Alan Turing,,ada", different="2"))
    assert other.username == "ada2"
    assert other.password


@pytest.mark.parametrize(
    ("organiser", "line", "action"),
    [
        ("olga", "Ada Lovelace,007,", "matched"),
        ("olga", "Ada Lovelace,,", "conflict"),
        ("otto", "Ada Lovelace,007,", "new"),
    ],
)
def test_other_contests_are_searched_only_if_they_have_the_same_organiser(
    scene, database, ada, organiser, line, action
):
    add_contest(database, "next", organiser_id=scene.user(organiser).id)
    with scene.acting(organiser) as (session, actor, _):
        plan = preview_roster(session, actor, access.find_contest(session, "next", "exclusive"), *arguments(line))
    assert [row.action for row in plan.rows] == [action]


def test_a_roster_cannot_claim_an_account_that_it_did_not_make(scene):
    scene.user("bob")
    assert scene.refusal(preview_roster, "olga", *arguments("Bob Marley,,bob")) == "bad_roster"
