"""Creates the FastAPI app."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.formparsers import MultiPartParser

from judge.queue import Queue
from judge.settings import Settings
from judge.store.database import Database
from judge.web import api, errors, pages
from judge.web.backend import Backend
from judge.web.forms.idempotency import StoreResponses
from judge.web.middleware.http import BodyLimit, HeadAsGet, SecurityHeaders
from judge.web.middleware.request_size import check_request_size, with_path_bounds
from submissions.intake.entry import SOURCE_BYTES

MultiPartParser.spool_max_size = SOURCE_BYTES  # A larger file goes to disk as it arrives.


class _Site(FastAPI):
    def openapi(self) -> dict[str, Any]:
        return with_path_bounds(super().openapi())


def create_app(settings: Settings) -> FastAPI:
    """The site, on a database that is already migrated."""
    app = _Site(
        title="Tenguess",
        summary="A judge for bots that play hidden-secret guessing games.",
        version=version("tenguess"),
        docs_url=None,  # Both viewers load their scripts from a CDN.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        lifespan=_lifespan,
        dependencies=[Depends(check_request_size)],
    )
    app.state.backend = Backend(settings, Database(settings), Queue(settings))
    # No router holds another, because FastAPI matches a path once more for each level.
    api.install(app)
    pages.install(app)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    errors.install(app)
    app.add_middleware(StoreResponses)
    app.add_middleware(HeadAsGet)
    app.add_middleware(BodyLimit)
    app.add_middleware(SecurityHeaders)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.backend.queue.close()
    app.state.backend.database.close()
