"""The JSON API. It takes bearer tokens and never cookies, so another site cannot call it in a visitor's name."""

from fastapi import FastAPI

from judge.web.api import (
    account,
    attachments,
    contests,
    courses,
    entries,
    exports,
    metrics,
    next_term,
    organiser,
    rosters,
    site,
    submissions,
    trials,
)
from judge.web.api.common import PREFIX, refusals


def install(app: FastAPI) -> None:
    app.include_router(site.health)
    app.include_router(metrics.router)
    for part in (
        site,
        account,
        contests,
        submissions,
        trials,
        entries,
        organiser,
        rosters,
        courses,
        exports,
        attachments,
        next_term,
    ):
        app.include_router(part.router, prefix=PREFIX, responses=refusals(422, 503))
