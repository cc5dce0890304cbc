"""Bounds on the path, the query and the headers. They hold for every route, whatever it declares."""

from typing import Any

from fastapi import Request
from starlette.exceptions import HTTPException

from judge.schemas.fields import MAX_ID
from judge.schemas.refusals import TooLarge

MAX_PATH_PART = 200
MAX_QUERY_BYTES = 10_000
MAX_HEADER_BYTES = 32 * 1024


async def check_request_size(request: Request) -> None:
    if any(len(str(part)) > MAX_PATH_PART for part in request.path_params.values()):
        raise HTTPException(404)
    if len(request.scope["query_string"]) > MAX_QUERY_BYTES:
        raise TooLarge("too_large", f"The URL is too long: its query has at most {MAX_QUERY_BYTES:,} bytes.")
    if sum(len(name) + len(value) for name, value in request.scope["headers"]) > MAX_HEADER_BYTES:
        raise TooLarge("too_large", f"The headers, with the cookies, are over {MAX_HEADER_BYTES // 1024} KiB.")


def with_path_bounds(document: dict[str, Any]) -> dict[str, Any]:
    """Adds to an OpenAPI document the bounds beyond which a path names nothing."""
    bounds = {"string": {"maxLength": MAX_PATH_PART}, "integer": {"minimum": 0, "maximum": MAX_ID}}
    for operations in document["paths"].values():
        for operation in operations.values():
            for parameter in operation.get("parameters", []):
                if parameter["in"] == "path":
                    parameter["schema"] = bounds.get(parameter["schema"].get("type"), {}) | parameter["schema"]
    return document
