"""Nothing that a request holds is without a bound."""

import asyncio
import re

import pytest
from pydantic import TypeAdapter

from judge.schemas.fields import MAX_ID, MAX_KEYS, MAX_TEXT
from judge.web.middleware import http
from judge.web.middleware.request_size import MAX_HEADER_BYTES, MAX_PATH_PART, MAX_QUERY_BYTES
from judge.web.views.formats import MOST_CELLS, markdown
from tests.support.cup import refused
from tests.support.forms import be, post
from tests.support.routes import fields_of, pages_of

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])

BOUNDS = {
    "string": ["maxLength"],
    "array": ["maxItems"],
    "object": ["maxProperties"],
    "integer": ["minimum", "maximum"],
    "number": ["minimum", "maximum"],
    "boolean": [],
    "null": [],
}


def unbounded(schema, place, models):
    """The places in a JSON schema that take a value of any size. A file is bounded by the body that it is in."""
    if "$ref" in schema:
        schema = models[schema["$ref"].rpartition("/")[2]]
    if schema.keys() & {"enum", "const", "contentMediaType"} or schema.get("format") in ("date-time", "binary"):
        return []
    parts = [(place, each) for each in schema.get("anyOf", [])]
    parts += [(f"{place}.{name}", each) for name, each in schema.get("properties", {}).items()]
    bounded = bool(parts) or all(key in schema for key in BOUNDS.get(schema.get("type"), ["type"]))
    if isinstance(entries := schema.get("additionalProperties"), dict):
        parts += [(f"{place}.*", entries), (f"{place} keys", {"type": "string"} | schema.get("propertyNames", {}))]
    parts += [(f"{place}[]", schema.get("items", {}))] * (schema.get("type") == "array")
    return [place] * (not bounded) + [found for name, each in parts for found in unbounded(each, name, models)]


def test_the_walk_finds_what_has_no_bound(backend):
    schema = {"properties": {"a": TypeAdapter(list[str] | None).json_schema(), "b": {"$ref": "#/B"}, "c": {}}}
    found = unbounded(schema, "", {"B": TypeAdapter(dict[str, int]).json_schema()})
    assert found == [".a", ".a[]", ".b", ".b.*", ".b keys", ".c"]


def test_every_parameter_and_field_of_the_api_has_a_bound(app, backend):
    document, inputs = app.openapi(), {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            inputs |= {f"{method} {path} {each['name']}": each for each in operation.get("parameters", [])}
            inputs |= {
                f"{method} {path} ": each for each in operation.get("requestBody", {}).get("content", {}).values()
            }
    models = document["components"]["schemas"]
    assert len(inputs) > 100
    assert [found for place, each in inputs.items() for found in unbounded(each["schema"], place, models)] == []


def test_every_field_of_a_form_has_a_bound(app, backend):
    fields = {
        f"{route.path} {name}": TypeAdapter(field.field_info.rebuild_annotation()).json_schema()
        for _, route in pages_of(app)
        for name, field in fields_of(route, "body").items()
    }
    assert len(fields) > 30
    assert [found for place, schema in fields.items() for found in unbounded(schema, place, {})] == []


@pytest.mark.parametrize("number", [MAX_ID + 1, -MAX_ID - 2])
def test_every_number_in_an_address_is_refused_beyond_the_largest_id(app, cup, web, database, number):
    """Routes leave this to what looks the number up, so it is tried and not read off."""
    cup.judged("root")
    be(web, database, "root")
    tried = 0
    for method, route in pages_of(app, api_too=True):
        fields = fields_of(route, "path") | fields_of(route, "query")
        usual = {"slug": "test", "case_set": "practice"}
        for name in [name for name, field in fields.items() if re.search(r"\bint\b", str(field.field_info.annotation))]:
            path = route.path_format.format_map(dict.fromkeys(fields, 1) | usual | {name: number})
            url = f"{path}?pick=1&{name}={number}" if name not in route.param_convertors else path
            if method == "POST" and not route.include_in_schema:
                response = post(web, url)
            else:
                response = web.request(method, url, headers=cup.user("root"))
            # A board shows its nearest page.
            assert response.status_code in ((200, 422) if name == "page" else (404, 422)), (method, url)
            tried += 1
    assert tried > 40


def test_the_parts_of_an_address_and_the_headers_at_their_limits_and_past_them(web):
    assert refused(web.get("/api/v1/contests/" + "a" * MAX_PATH_PART))[1] == "unknown_contest"
    assert refused(web.get("/api/v1/contests/" + "a" * (MAX_PATH_PART + 1)))[1] == "not_found"
    for path in ("/api/v1/site", "/login"):
        assert [web.get(f"{path}?{'a' * (MAX_QUERY_BYTES + over)}").status_code for over in (0, 1)] == [200, 413]
        sizes = MAX_HEADER_BYTES - 1000, MAX_HEADER_BYTES
        assert [web.get(path, headers={"Cookie": "a" * size}).status_code for size in sizes] == [200, 413]


def test_a_form_has_only_so_many_parts_and_so_much_in_each(web):
    assert [post(web, "/login", name="a" * (MAX_TEXT + 1)).status_code, post(web, "/logout").status_code] == [422, 303]
    assert [post(web, "/logout", **dict.fromkeys(map(str, range(n)), "")).status_code for n in (999, 1000)] == [
        303,
        422,
    ]
    for name in (None, "bot.py"):
        response = web.post("/api/v1/contests/test/submissions", files=[("file", (name, "x"))] * 1001)
        assert refused(response)[:2] == (422, "bad_body")


def test_json_that_is_deep_or_wide(cup, web):
    headers = cup.user("root") | {"Content-Type": "application/json"}
    for depth in (5, 500, 900, 100_000):
        body = f'{{"display_name": {"[" * depth}{"]" * depth}}}'
        assert web.put("/api/v1/account/display-name", content=body, headers=headers).status_code == 422
    wide = dict.fromkeys(map(str, range(MAX_KEYS + 1)), 1)
    for response in cup.send("PUT", "//account/display-name", **wide), cup.edit(settings=wide):
        assert "at most 100 fields" in response.json()["error"]["message"]


def test_a_body_that_never_ends_is_cut_off(app, web, monkeypatch):
    monkeypatch.setattr(http, "BODY_SECONDS", 0.02)
    monkeypatch.setattr(http, "LINGER_SECONDS", 0.02)
    headers = [(b"content-type", b"application/json"), (b"transfer-encoding", b"chunked")]
    scope = {"type": "http", "method": "POST", "path": "/api/v1/contests", "query_string": b"", "headers": headers}
    sent = []

    async def trickle():
        await asyncio.sleep(0.001)
        return {"type": "http.request", "body": b" ", "more_body": True}

    async def send(message):
        sent.append(message)

    asyncio.run(app(scope, trickle, send))
    assert sent[0]["status"] == 408
    assert (b"connection", b"close") in sent[0]["headers"]
    assert b'"too_slow"' in sent[1]["body"]


@pytest.mark.parametrize("start", ["", "> "])
def test_tables_cannot_be_made_to_grow(backend, start):
    def table(width, rows):
        return "".join(f"{start}{line}\r" for line in ["|a" * width, "|-" * width, *rows])

    full = ["|b" * 10] * (MOST_CELLS // 10 - 1)
    assert markdown(table(10, full)).count("<td>") == MOST_CELLS - 10
    assert "<td>" not in markdown(table(10, [*full, "|b"]))
    assert "<td>" not in markdown(table(60, ["b"] * 60))
