"""What the routes of a contest's Organise tab are given, and how they respond."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Self

from fastapi import Depends, Query, Request, Response
from sqlalchemy.orm import Session
from starlette.datastructures import FormData

from judge.contests.participants.identities import Directory
from judge.contests.sections import sections_of
from judge.errors import BadInput
from judge.schemas.fields import MAX_ID
from judge.schemas.labels import label_of
from judge.store.models import Contest
from judge.web.backend import ManagedContest
from judge.web.forms import require_unchanged
from judge.web.forms.idempotency import EarlyResponse
from judge.web.pages.organise.error_messages import in_form_terms
from judge.web.rendering import PageRequest, UserPage, see_other
from judge.web.views.layout import layout_values

PREFIX = "/contests/{slug}/organise"

OptionalId = Annotated[int | None, Query(ge=1, le=MAX_ID)]


async def _form(request: Request) -> FormData:
    return await request.form()


TheForm = Annotated[FormData, Depends(_form)]


def texts_of(form: FormData) -> dict[str, str]:
    """A browser sends every line break as CRLF."""
    return {name: value.replace("\r\n", "\n") for name, value in form.items() if isinstance(value, str)}


def form_values(typed: dict[str, str], refusal: BadInput | None) -> dict[str, Any]:
    """What templates/organise/fields.html needs."""
    shown = typed | {"zone": "UTC"} if refusal and refusal.code == "unknown_zone" else typed
    return {"typed": shown, "refusal": refusal and in_form_terms(refusal, typed), "label_of": label_of}


@dataclass(frozen=True)
class OrganiserRequest(ManagedContest):
    page: PageRequest
    typed: dict[str, str]
    """The texts of the form that was sent."""
    refusal: BadInput | None = None

    @property
    def url(self) -> str:
        return PREFIX.format(slug=self.slug)

    def text(self, name: str) -> str:
        return self.typed.get(name, "")

    def require_unchanged(self, current: object, change: str) -> None:
        require_unchanged(self.text("seen"), current, change)

    def refused(self, refusal: BadInput) -> Self:
        return replace(self, refusal=refusal)

    def render(
        self, session: Session, contest: Contest, name: str, filled: dict[str, str] | None = None, **values: Any
    ) -> Response:
        """`filled` is what the page's fields hold until something is typed."""
        shared = layout_values(session, contest, self.user) | form_values((filled or {}) | self.typed, self.refusal)
        shared["read_sections"] = partial(sections_of, session, contest)
        shared["directory"] = Directory(session, contest.id)
        return self.page.render(f"organise/{name}.html", organise_url=self.url, **shared, **values)

    def redirect(self, path: str, notice: str) -> Response:
        return see_other(self.url + path, notice)

    @contextmanager
    def change(self, form_page: Callable[[Self], Response]) -> Iterator[tuple[Session, Contest]]:
        """`write`, for a form. A refusal rolls it back, and ends the request with `form_page`, which shows why."""
        try:
            with self.write() as (session, contest):
                yield session, contest
        except BadInput as refusal:
            raise EarlyResponse(form_page(self.refused(refusal))) from None


def _organiser_request(slug: str, page: UserPage, form: TheForm) -> OrganiserRequest:
    return OrganiserRequest(page.backend, page.user, slug, page, texts_of(form)).checked()


def _staff_request(slug: str, page: UserPage, form: TheForm) -> OrganiserRequest:
    return OrganiserRequest(page.backend, page.user, slug, page, texts_of(form), for_staff=True).checked()


TheOrganiserRequest = Annotated[OrganiserRequest, Depends(_organiser_request)]
TheStaffRequest = Annotated[OrganiserRequest, Depends(_staff_request)]
