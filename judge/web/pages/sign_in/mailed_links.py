"""Invitations, password resets and the confirmation of an address. Opening a link only asks, as mail scanners do it."""

from contextlib import suppress

from fastapi import APIRouter, BackgroundTasks, Response
from starlette.concurrency import run_in_threadpool

from judge.accounts import links, mail
from judge.accounts.self_service import lock_account
from judge.accounts.users import key_of, new_password_hash
from judge.contests.participants.roster import password_links
from judge.errors import BadInput
from judge.web.auth.passwords import confirm_own_password
from judge.web.auth.sessions import sign_in_options
from judge.web.backend import Backend
from judge.web.forms import Text, require_unchanged
from judge.web.pages.account import account
from judge.web.pages.login import signed_in
from judge.web.ratelimit.decorators import client_ip, limit_mail, limit_password_hashes
from judge.web.ratelimit.rates import Rate
from judge.web.rendering import Page, SignedInRequest, UserPage, see_other

router = APIRouter()


@router.get("/login/reset")
def reset_form(page: Page) -> Response:
    mail.require_mail(page.backend.settings)
    return page.render("account/reset.html", name="", asked=False)


@router.post("/login/reset")
@limit_mail
def ask_for_reset(page: Page, later: BackgroundTasks, name: Text = "") -> Response:
    """The account is looked up after the response, so that neither its text nor its time tells whether there is one."""
    try:
        page.backend.rates.spend((Rate.RESETS_FROM_IP, client_ip(page.request)))
        with page.backend.rates.successes((Rate.RESETS_OF_A_NAME, key_of(name))), mail.connect(page.backend.settings):
            later.add_task(_mail_reset, page.backend, name)
    except BadInput as error:
        return reset_form(page.showing(refusal=error, name=name))
    return reset_form(page.showing(name=name, asked=True))


def _mail_reset(backend: Backend, name: str) -> None:
    with backend.database.read() as session:
        recipients = password_links.reset_recipients(session, name)
    for address, users in recipients.items():
        with suppress(BadInput):  # The mailer has logged why.
            backend.rates.require((Rate.LINKS_TO_AN_ADDRESS, address))
            with backend.database.write() as session:
                letter = password_links.reset_letter(session, backend.settings.public_url or "", address, users)
            if letter:
                _send(backend, letter)


def _send(backend: Backend, letter: mail.Letter) -> None:
    with backend.rates.successes((Rate.LINKS_TO_AN_ADDRESS, letter.to)), mail.connect(backend.settings) as mailer:
        mailer.send(letter)


@router.get("/login/link/{token}")
def password_form(token: str, page: Page) -> Response:
    options = sign_in_options(page.backend.settings)
    with page.backend.database.read() as session:
        try:
            link = password_links.find_link(session, token)
        except BadInput as error:
            return page.showing(refusal=error).render("account/link.html", link=None, **options)
        return page.render("account/link.html", link=link, **options)


@router.post("/login/link/{token}")
@limit_password_hashes
def choose_password(token: str, page: Page, password: Text = "") -> Response:
    try:
        with page.backend.database.read() as session:
            password_links.find_link(session, token)  # Before the hash, which a wrong link must not cost.
        hashed = new_password_hash(password)
        with page.backend.database.write() as session:
            link = password_links.choose_password(session, token, hashed)
            target = f"/contests/{link.row.entrant.contest.slug}" if link.row else "/"
    except BadInput as error:
        return password_form(token, page.showing(refusal=error))
    notice = f"Your password is set. You sign in as {link.user.name}."
    return signed_in(page.request, link.user, see_other(target, notice))


@router.post("/login/link/{token}/join")
def add_to_account(token: str, page: UserPage) -> Response:
    try:
        with page.backend.database.write() as session:
            contest = password_links.add_to_account(session, token, page.user).entrant.contest
    except BadInput as error:
        return password_form(token, page.showing(refusal=error))
    return see_other(f"/contests/{contest.slug}", f"You have joined {contest.title}.")


@router.post("/account/email")
async def add_address(page: UserPage, address: Text = "", password: Text = "") -> Response:
    try:
        await confirm_own_password(request=page.request, user=page.user, password=password)
        sent_to = await _mail_confirmation(request=page.request, page=page, address=address)
    except BadInput as error:
        return await run_in_threadpool(account, page.showing(refusal=error, form="email", address=address))
    return see_other("/account", f"A link is on its way to {sent_to}. Open it within an hour.")


@limit_mail
def _mail_confirmation(page: SignedInRequest, address: str) -> str:
    backend = page.backend
    mail.require_mail(backend.settings)
    with backend.rates.successes((Rate.CONFIRMATIONS, page.user.id)):
        with backend.database.write() as session:
            user = lock_account(session, page.user)
            letter = links.confirmation_letter(session, backend.settings.public_url or "", user, address)
        _send(backend, letter)
    return letter.to


@router.post("/account/email/remove")
def remove_address(page: UserPage, seen: Text = "") -> Response:
    try:
        with page.backend.database.write() as session:
            user = lock_account(session, page.user)
            require_unchanged(seen, user.email, "Your address was changed")
            links.set_address(session, user, None)
    except BadInput as error:
        return account(page.showing(refusal=error, form="email"))
    return see_other("/account", "Your address is removed.")


@router.get("/account/email/{token}")
def confirmation_form(token: str, page: UserPage) -> Response:
    with page.backend.database.read() as session:
        return page.render("account/confirm.html", address=links.find_confirmation(session, page.user, token).label)


@router.post("/account/email/{token}")
def confirm_address(token: str, page: UserPage) -> Response:
    with page.backend.database.write() as session:
        links.confirm_address(session, page.user, token)
    return see_other("/account", "Your address is confirmed.")
