"""The API reference. It is drawn from the app's own OpenAPI document, so it needs nothing from another site."""

from collections.abc import Callable

from fastapi import APIRouter, Response
from markupsafe import Markup

from judge.web.rendering import Page
from judge.web.views.reference import groups_of, models_of

router = APIRouter()


@router.get("/reference")
def reference(page: Page) -> Response:
    app = page.request.app

    def cached_html(name: str, caller: Callable[..., Markup]) -> Markup:
        """For the template to wrap around what is the same for every visitor."""
        if not hasattr(app.state, name):
            setattr(app.state, name, caller(groups_of(app.openapi()), models_of(app.openapi())))
        return Markup(getattr(app.state, name))

    return page.render("people/reference.html", cached_html=cached_html)
