"""The pages. Each module's `router` is found by itself, and every form is checked for its CSRF token."""

from importlib import import_module
from pkgutil import walk_packages

from fastapi import Depends, FastAPI

from judge.web.visitors import check_csrf


def install(app: FastAPI) -> None:
    for found in walk_packages(__path__, f"{__name__}."):
        if own := getattr(import_module(found.name), "router", None):
            app.include_router(own, dependencies=[Depends(check_csrf)], include_in_schema=False)
