from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from judge.accounts.setup import check_setup_token, claim_admin, setup_token
from judge.accounts.tokens import api_tokens, issue_token, revoke_token, start_session, user_for_session, user_for_token
from judge.accounts.users import add_user, check_password, find_user
from judge.errors import BadInput
from judge.store.models import Role, Token, User, utc_now

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


@pytest.fixture
def session(database):
    with database.write() as session:
        yield session


def refusal(call, *arguments, **options):
    with pytest.raises(BadInput) as caught:
        call(*arguments, **options)
    return caught.value.code


@on_sqlite
def test_names_are_checked_and_tidied(session):
    for name in ["ada", "Grace Hopper", "O'Neil-2.b_c", "Zoë", "李雷", "अनिल", "x" * 40]:
        assert add_user(session, name).name == name
    assert add_user(session, "  Rene\u0301e \t B ").name == "Renée B"
    for name in ["", " ", "x" * 41, "a\0b", "a\ud800", "<b>", "-rf", "=1+1", "a\u202eb", "ada\u3164", "x (baseline)"]:
        assert refusal(add_user, session, name) == "bad_name", name


def test_a_name_is_taken_in_any_case_and_the_transaction_goes_on(database):
    with database.write() as session:
        add_user(session, "Straße")
        assert refusal(add_user, session, "STRASSE") == "name_taken"
        add_user(session, "bob")
    with database.read() as session:
        assert session.scalars(select(User.name).order_by(User.id)).all() == ["Straße", "bob"]
        assert find_user(session, " strasse ").name == "Straße"
        assert find_user(session, "a\0\ud800") is None


@on_sqlite
def test_passwords(session):
    user = add_user(session, "ada", password="cafe\u0301 au lait")
    assert user.password_hash.startswith("$argon2id$")
    assert check_password(user, "café au lait") is user
    assert refusal(check_password, user, "cafe au lait") == "bad_login"
    assert refusal(check_password, None, "café au lait") == "bad_login"
    assert refusal(check_password, add_user(session, "script"), "") == "bad_login"


@on_sqlite
def test_password_lengths(session):
    for length in (8, 256):
        user = add_user(session, f"u{length}", password="p" * length)
        assert check_password(user, "p" * length) is user
    for length in (0, 7, 257):
        assert refusal(add_user, session, "ada", password="p" * length) == "bad_password"


def test_a_token_is_stored_hashed_and_only_its_owner_revokes_it(session):
    ada, bob = add_user(session, "ada"), add_user(session, "bob")
    text = issue_token(session, ada, "laptop")
    assert user_for_token(session, text) is ada
    assert text[3:] not in repr(session.execute(select(Token.__table__)).all())
    (token,) = api_tokens(session, ada)
    assert refusal(revoke_token, session, bob, token.id) == "unknown_token"
    assert refusal(revoke_token, session, ada, 2**63) == "unknown_token"
    revoke_token(session, ada, token.id)
    assert refusal(user_for_token, session, text) == "bad_token"


@on_sqlite
def test_token_limits(session):
    ada = add_user(session, "ada")
    assert refusal(issue_token, session, ada, "x" * 61) == "bad_label"
    assert refusal(issue_token, session, ada, "a\0b") == "bad_label"
    assert len({issue_token(session, ada, "x" * 60) for _ in range(50)}) == 50
    assert refusal(issue_token, session, ada, "one more") == "too_many_tokens"


@on_sqlite
def test_one_kind_of_token_does_not_stand_in_for_another(session):
    ada = add_user(session, "ada")
    api, cookie = issue_token(session, ada, ""), start_session(session, ada)
    assert user_for_session(session, api) is None
    assert refusal(user_for_token, session, cookie) == "bad_token"
    assert refusal(check_setup_token, session, api) == "bad_setup_link"


def test_sessions_and_links_expire(session):
    ada = add_user(session, "ada")
    cookie, link = start_session(session, ada), setup_token(session)
    assert user_for_session(session, cookie) is ada
    session.execute(update(Token).where(Token.expires_at.is_not(None)).values(expires_at=utc_now() - timedelta(1)))
    assert user_for_session(session, cookie) is None
    assert refusal(check_setup_token, session, link) == "bad_setup_link"


@on_sqlite
def test_a_link_dies_with_the_next_link_or_the_first_admin(session):
    first, second = setup_token(session), setup_token(session)
    assert refusal(check_setup_token, session, first) == "bad_setup_link"
    check_setup_token(session, second)
    add_user(session, "root", role=Role.ADMIN)
    assert refusal(claim_admin, session, second, "eve", "a password") == "bad_setup_link"
    assert setup_token(session) is None


def test_of_claims_at_once_one_makes_an_admin(database):
    with database.write() as session:
        link = setup_token(session)

    def claim(name):
        try:
            with database.write() as session:
                return claim_admin(session, link, name, "a password").name
        except BadInput:
            return None

    with ThreadPoolExecutor() as pool:
        (winner,) = filter(None, pool.map(claim, ["a", "b", "c"]))
    with database.read() as session:
        assert session.execute(select(User.name, User.role)).all() == [(winner, Role.ADMIN)]
