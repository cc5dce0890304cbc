"""The JSON API. It takes bearer tokens and never cookies, so another site cannot call it in a visitor's name."""

from fastapi import APIRouter

from judge.web.api import contests, entries, exports, organising, site, submissions
from judge.web.api.common import PREFIX, refusals

router = APIRouter()
router.include_router(site.health)
for part in (site, contests, submissions, entries, organising, exports):
    router.include_router(part.router, prefix=PREFIX, responses=refusals(422, 503))
