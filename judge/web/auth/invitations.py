"""Mails a class its invitations, over one connection and between transactions."""

import time

from judge.accounts import mail
from judge.accounts.audit import record
from judge.contests.participants.roster import invitations
from judge.errors import BadInput
from judge.schemas.rosters import InvitationResult
from judge.store.models import Member
from judge.web.backend import ManagedContest
from judge.web.ratelimit.rates import Rate

SENDING_SECONDS = 40
"""For one request. A repeated form waits a minute for the first."""


def invite_class(managed: ManagedContest, everyone: bool) -> InvitationResult:
    with managed.read() as (session, contest):
        due, result = invitations.due_members(session, contest, everyone)
    deadline = time.monotonic() + SENDING_SECONDS
    try:
        with mail.connect(managed.backend.settings) as mailer:
            for done, member in enumerate(due, 1):
                _invite(managed, mailer, member, result)
                if time.monotonic() > deadline:
                    result.left = len(due) - done
                    break
    except BadInput as error:
        error.message += f" Invitations sent before that: {result.sent:,}. Send again for the rest." * bool(result.sent)
        raise
    finally:
        if result.sent:
            with managed.backend.database.write() as session:
                record(session, managed.user, contest, "invitations_sent", f"Messages: {result.sent}.")
    return result


def _invite(managed: ManagedContest, mailer: mail.Mailer, member: Member, result: InvitationResult) -> None:
    backend, count = managed.backend, (Rate.INVITATIONS, managed.user.id)
    backend.rates.require(count)
    with backend.database.write() as session:
        letter = invitations.invite(session, backend.settings, member.id)
    if letter is None:
        result.recent += 1
        return
    backend.rates.add(count)
    try:
        mailer.send(letter)
        result.sent += 1
    except BadInput as error:
        with backend.database.write() as session:
            invitations.note_unsent(session, member.id)
        if not isinstance(error, mail.AddressRefused):
            raise
        result.undelivered.append(invitations.undelivered(member, error.message))
