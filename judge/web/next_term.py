"""Cloning and deleting a contest, for the API and the pages alike. Each takes more than one transaction."""

from collections.abc import Callable

from judge.contests import access
from judge.contests.config.cloning import clone_spec, store_clone
from judge.contests.config.spec import draft_contest
from judge.contests.privacy.contest_deletion import delete_archives, delete_contest
from judge.schemas.contests import NewClone
from judge.store.models import Contest
from judge.web.backend import ManagedContest


def clone(managed: ManagedContest, wanted: NewClone) -> Contest:
    access.require_organiser(managed.user)
    with managed.read() as (_, source):
        spec = clone_spec(source, wanted)
    draft = draft_contest(spec)
    with managed.write() as (session, source):
        store_clone(session, managed.user, source, draft)
    return draft


def delete(managed: ManagedContest, confirm: str, check: Callable[[Contest], None] = lambda _: None) -> None:
    """`check` is called under the contest's lock, and may refuse."""
    with managed.write() as (session, contest):
        check(contest)
        delete_contest(session, managed.user, contest.slug, confirm)
    delete_archives(managed.backend.scratch(), managed.slug)
