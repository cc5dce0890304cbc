"""The pages. Each module's `router` is found by itself, and every form goes through `check_form`."""

from importlib import import_module
from pkgutil import walk_packages

from fastapi import Depends, FastAPI

from judge.web.forms.idempotency import check_form


def install(app: FastAPI) -> None:
    for found in walk_packages(__path__, f"{__name__}."):
        if own := getattr(import_module(found.name), "router", None):
            app.include_router(own, dependencies=[Depends(check_form)], include_in_schema=False)
