"""Users, their API tokens and their sessions. Nothing here commits."""

from judge.accounts.setup import check_setup_token, claim_admin, setup_token
from judge.accounts.tokens import (
    SESSION_LIFE,
    api_tokens,
    end_session,
    issue_token,
    revoke_token,
    start_session,
    user_for_session,
    user_for_token,
)
from judge.accounts.users import MIN_PASSWORD, add_user, check_password, find_user

__all__ = [
    "MIN_PASSWORD",
    "SESSION_LIFE",
    "add_user",
    "api_tokens",
    "check_password",
    "check_setup_token",
    "claim_admin",
    "end_session",
    "find_user",
    "issue_token",
    "revoke_token",
    "setup_token",
    "start_session",
    "user_for_session",
    "user_for_token",
]
