"""`tenguess restore --replace` takes back work, and gives back no access."""

from datetime import timedelta

import pytest
from sqlalchemy import delete, select, update

from judge.accounts.administration import is_signup_open, set_signup
from judge.accounts.tokens import issue_token
from judge.accounts.users import add_user, find_user
from judge.contests.privacy.contest_deletion import delete_contest
from judge.contests.privacy.deletion import delete_account
from judge.store.models import Contest, Entrant, Role, Submission, Token, User, utc_now
from tests.support.commands import run
from tests.support.rows import add_contest, add_entrant, add_submission
from tests.support.servers import NO_CONTESTS, Site


@pytest.fixture
def command(settings, database, tmp_path):
    def call(name, *options, status=0):
        done = run(name, tmp_path / "site.backup", *options, env=settings.environment())
        assert done.exit_code == status, done.output
        return " ".join(done.output.split())

    return call


def test_revoked_tokens_old_passwords_and_lost_roles_stay_gone(database, command):
    with database.write() as session:
        ada = add_user(session, "ada", password="the first one", role=Role.ADMIN)
        bob = add_user(session, "bob")
        add_user(session, "root", role=Role.ADMIN)
        for label in "kept", "revoked":
            issue_token(session, ada, label)
    command("backup")
    with database.write() as session:
        session.execute(delete(Token).where(Token.label == "revoked"))
        session.execute(update(User).where(User.id == ada.id).values(password_hash="new", role=Role.ORGANISER))
        session.execute(update(User).where(User.id == bob.id).values(role=Role.ADMIN))
        issue_token(session, bob, "an intruder's")
    said = command("restore", "--replace")
    with database.read() as session:
        assert session.scalars(select(Token.label)).all() == ["kept"]
        found = session.execute(select(User.password_hash, User.role).order_by(User.id)).all()
    assert found == [("new", Role.ORGANISER), (None, Role.ENTRANT), (None, Role.ADMIN)]
    assert "keep the passwords that they have now: ada." in said


def test_a_deleted_account_is_deleted_again(database, command, tmp_path):
    submission = add_submission(database, add_entrant(database, add_contest(database), "ada"))
    command("backup")
    with database.read() as session:
        ada = find_user(session, "ada")
    delete_account(database, ada, "", "ada", tmp_path)
    command("restore", "--replace")
    with database.read() as session:
        assert find_user(session, "ada") is None
        assert session.get_one(Submission, submission).source == b""


def test_a_deleted_contest_comes_back_archived(database, command):
    add_contest(database)
    command("backup")
    with database.write() as session:
        delete_contest(session, add_user(session, "root", role=Role.ADMIN), "test", "test")
    command("restore", "--replace")
    with database.read() as session:
        assert session.scalars(select(Contest)).one().archived_at


def test_a_contest_whose_key_is_out_does_not_open_again(database, command):
    tomorrow, closed = utc_now() + timedelta(days=1), utc_now()
    add_entrant(database, add_contest(database, ends_at=tomorrow), "ada")
    with database.write() as session:
        session.execute(update(Entrant).values(ends_at=tomorrow))
    command("backup")
    with database.write() as session:
        session.execute(update(Contest).values(ends_at=closed, decided_at=closed))
    for _ in range(2):
        command("restore", "--replace")
    with database.read() as session:
        assert session.execute(select(Contest.ends_at, Entrant.ends_at).join(Entrant)).all() == [(closed, None)]


def test_another_sites_backup_is_refused_while_this_site_runs(server_settings, database, command, tmp_path):
    with database.write() as session:
        add_user(session, "stranger")
    command("backup")
    with database.write() as session:  # The same id is now another account.
        session.execute(update(User).values(name="ada", created_at=utc_now()))

    def names():
        with database.read() as session:
            return session.scalars(select(User.name)).all()

    with Site(server_settings.model_copy(update=NO_CONTESTS), tmp_path, "serve"):
        assert "Stop this site" in command("restore", "--replace", status=2)
        assert names() == ["ada"]
    command("restore", "--replace")
    assert names() == ["stranger"]


def test_a_site_whose_admin_has_changed_keeps_one(database, command):
    with database.write() as session:
        add_user(session, "old", role=Role.ADMIN), add_user(session, "new")
    command("backup")
    with database.write() as session:
        for name, role in ("old", Role.ENTRANT), ("new", Role.ADMIN):
            find_user(session, name).role = role
    assert "so check it: old, new." in command("restore", "--replace")
    with database.read() as session:
        assert session.scalars(select(User.name).where(User.role == Role.ADMIN)).all() == ["new"]


def test_what_was_closed_to_people_stays_closed(database, command):
    add_entrant(database, add_contest(database, open_sources=True), "ada")
    command("backup")
    with database.write() as session:
        session.execute(update(Contest).values(invitation="code", open_sources=False))
        session.execute(update(Entrant).values(removed_at=utc_now()))
        set_signup(session, find_user(session, "ada"), False)
    command("restore", "--replace")
    with database.read() as session:
        contest = session.scalars(select(Contest)).one()
        assert (contest.invitation, contest.open_sources, is_signup_open(session)) == ("code", False, False)
        assert session.scalar(select(Entrant.removed_at))
