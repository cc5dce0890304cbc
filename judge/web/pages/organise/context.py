"""What every page of a contest's desk is given, and how it responds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from sqlalchemy.orm import Session
from starlette.datastructures import FormData

from judge.contests.participants.identities import Directory
from judge.errors import BadInput
from judge.schemas.fields import MAX_ID
from judge.schemas.labels import label_of
from judge.store.models import Contest
from judge.web.auth.sessions import SignedIn, TheVisitor, Visitor
from judge.web.backend import ManagedContest, TheBackend
from judge.web.forms import require_unchanged
from judge.web.pages.organise.error_messages import plainly
from judge.web.rendering import page, see_other
from judge.web.views.layout import contest_frame

PREFIX = "/contests/{slug}/organise"

Number = Annotated[int | None, Query(ge=1, le=MAX_ID)]


async def _form(request: Request) -> FormData:
    return await request.form()


TheForm = Annotated[FormData, Depends(_form)]


def texts_of(form: FormData) -> dict[str, str]:
    """A browser sends every line break as CRLF."""
    return {name: value.replace("\r\n", "\n") for name, value in form.items() if isinstance(value, str)}


def form_values(typed: dict[str, str], refusal: BadInput | None) -> dict[str, Any]:
    """What templates/organise/fields.html needs."""
    shown = typed | {"zone": "UTC"} if refusal and refusal.code == "unknown_zone" else typed
    return {"typed": shown, "refusal": refusal and plainly(refusal, typed), "label_of": label_of}


@dataclass(frozen=True)
class OrganiserRequest:
    request: Request
    visitor: Visitor
    desk: ManagedContest
    typed: dict[str, str]
    """The texts of the form that was sent."""

    @property
    def url(self) -> str:
        return PREFIX.format(slug=self.desk.slug)

    def text(self, name: str) -> str:
        return self.typed.get(name, "")

    def require_unchanged(self, current: object, change: str) -> None:
        require_unchanged(self.text("seen"), current, change)

    def show(
        self,
        session: Session,
        contest: Contest,
        name: str,
        refusal: BadInput | None = None,
        filled: dict[str, str] | None = None,
        **values: Any,
    ) -> Response:
        """`filled` is what the page's fields hold until something is typed."""
        shared = contest_frame(session, contest, self.desk.user) | form_values((filled or {}) | self.typed, refusal)
        shared["directory"] = Directory(session, contest.id)
        return page(self.request, self.visitor, f"organise/{name}.html", desk=self.url, **shared, **values)

    def done(self, path: str, notice: str) -> Response:
        return see_other(self.url + path, notice)

    def act(self, do: Callable[[Session, Contest], Response], refused: Callable[[BadInput], Response]) -> Response:
        """`do` has the contest's lock. If it is refused, all that it did is undone."""
        try:
            with self.desk.acting() as (session, contest):
                return do(session, contest)
        except BadInput as refusal:
            return refused(refusal)


def _visit(
    slug: str, request: Request, visitor: TheVisitor, user: SignedIn, backend: TheBackend, form: TheForm
) -> OrganiserRequest:
    return OrganiserRequest(request, visitor, ManagedContest.open(backend, user, slug), texts_of(form))


TheOrganiserRequest = Annotated[OrganiserRequest, Depends(_visit)]
