"""The app's OpenAPI document, arranged for the page `/reference`."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup, escape

Node = Mapping[str, Any]

_MODEL = Markup('<a href="#model-{0}">{0}</a>')
_PLAIN = {"date-time": "time", "binary": "file"}
_BOUNDS = (("minimum", "maximum", ""), ("minLength", "maxLength", " characters"), ("minItems", "maxItems", " items"))
_SAMPLES = {"integer": 1, "number": 1, "boolean": True, "array": [], "object": {}}


@dataclass(frozen=True)
class Field:
    name: str
    kind: Markup
    required: bool
    text: Markup
    notes: list[str]
    """Its bounds and its default."""
    location: str = ""
    """Of a parameter: `path`, `query` or `header`."""


@dataclass(frozen=True)
class Response:
    status: str
    description: Markup


@dataclass(frozen=True)
class Route:
    anchor: str
    title: str
    method: str
    path: str
    text: Markup
    parameters: list[Field]
    body_type: str
    body: list[Field]
    successes: list[Response]
    refusals: list[Response]
    curl: str


@dataclass(frozen=True)
class Model:
    name: str
    text: Markup
    fields: list[Field]
    values: Markup | None
    """Of an enumeration."""


def groups_of(document: Node) -> dict[str, list[Route]]:
    groups: dict[str, list[Route]] = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = _route(method.upper(), path, operation, document["components"]["schemas"])
            groups.setdefault(operation.get("tags", ["Other"])[0], []).append(route)
    return groups


def models_of(document: Node) -> list[Model]:
    """Without the forms of uploads, which FastAPI names by itself, and which their routes show."""
    return [
        Model(name, _text(schema), _fields(schema), _kind(schema) if "enum" in schema else None)
        for name, schema in sorted(document["components"]["schemas"].items())
        if not name.startswith("Body_")
    ]


def _route(method: str, path: str, operation: Node, schemas: Node) -> Route:
    body_type, content = next(iter(operation.get("requestBody", {}).get("content", {}).items()), ("", {"schema": {}}))
    body = _resolved(content["schema"], schemas)
    responses = sorted(operation["responses"].items())
    return Route(
        anchor=re.sub(r"\W+", "-", f"{method} {path.removeprefix('/api/v1')}").strip("-").lower(),
        title=operation["summary"].capitalize(),
        method=method,
        path=path,
        text=_text(operation),
        parameters=[
            _field(each["name"], each["schema"] | each, each.get("required", False), each["in"])
            for each in operation.get("parameters", [])
        ],
        body_type=body_type,
        body=_fields(body),
        successes=[Response(status, _content(response)) for status, response in responses if status < "400"],
        refusals=[Response(status, _text(response)) for status, response in responses if status >= "400"],
        curl=" \\\n  ".join(_curl(method, path, operation, body_type, body, schemas)),
    )


def _resolved(schema: Node, schemas: Node) -> Node:
    found: Node = schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    return found


def _fields(schema: Node) -> list[Field]:
    required = schema.get("required", [])
    return [_field(name, each, name in required) for name, each in schema.get("properties", {}).items()]


def _field(name: str, schema: Node, required: bool, location: str = "") -> Field:
    notes = [note for option in schema.get("anyOf", [schema]) for note in _bounds(option)]
    if schema.get("default") not in (None, "", [], {}):
        notes.append(f"{json.dumps(schema['default'])} by default")
    return Field(name, _kind(schema), required, _text(schema), notes, location)


def _bounds(schema: Node) -> Iterator[str]:
    for least, most, unit in _BOUNDS:
        # The largest id is no news to anyone, and a pair's length is in its type.
        low, high = (f"{schema[key]:,.12g}" if schema.get(key, 2**53) < 2**53 else "" for key in (least, most))
        if (low or high) and "prefixItems" not in schema:
            yield (f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}") + unit


def _kind(schema: Node) -> Markup:
    if "$ref" in schema:
        return _MODEL.format(schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return Markup(" or ").join(map(_kind, schema["anyOf"]))
    if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return Markup(" | ").join(json.dumps(value) for value in values)
    if "prefixItems" in schema:
        return Markup("[{}]").format(Markup(", ").join(map(_kind, schema["prefixItems"])))
    if "items" in schema:
        return Markup("list of {}").format(_kind(schema["items"]))
    if isinstance(entries := schema.get("additionalProperties"), dict):
        keys = _kind(schema["propertyNames"]) if "$ref" in schema.get("propertyNames", {}) else "string"
        return Markup("map of {} to {}").format(keys, _kind(entries))
    return escape(_PLAIN.get(schema.get("format", "")) or schema.get("type", "any"))


def _content(response: Node) -> Markup:
    kinds = [
        _kind(content["schema"]) if media == "application/json" and content.get("schema") else media
        for media, content in response.get("content", {}).items()
    ]
    return Markup(" or ").join(kinds or ["No body"])


def _text(node: Node) -> Markup:
    """Descriptions are plain text, with names between backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(node.get("description", "")))))


def _curl(method: str, path: str, operation: Node, body_type: str, body: Node, schemas: Node) -> Iterator[str]:
    """The lines of a command that has what the route requires or names in `x-example-fields`.

    What is in capitals is to be filled in.
    """
    url = re.sub(r"\{(\w+)\}", lambda parameter: parameter[1].upper(), path)
    asked = (each["name"] for each in operation.get("parameters", []) if each["in"] == "query" and each.get("required"))
    query = "&".join(f"{name}={name.upper()}" for name in asked)
    implied = "POST" if body_type else "GET"
    yield f'curl {f"-X {method} " * (method != implied)}"$SITE{url}{"?" * bool(query)}{query}"'
    if operation.get("security"):
        yield '-H "Authorization: Bearer $TENGUESS_TOKEN"'
    properties = body.get("properties", {})
    wanted = {*(body.get("required") or list(properties)[:1]), *body.get("x-example-fields", ())}
    needed = {name: schema for name, schema in properties.items() if name in wanted}
    if body_type == "application/json":
        # A body that names what the path names describes a thing that exists, so no example of ours would fit it.
        exists = method == "PUT" and any(f"{{{name}}}" in path for name in needed)
        sample = {name: name.upper() if exists else _sample(name, each, schemas) for name, each in needed.items()}
        yield f"--json {shlex.quote(json.dumps(sample))}"
    else:
        for name, schema in needed.items():
            yield f"-F {name}={'@' * (schema.get('format') == 'binary')}{name.upper()}"
    if path.endswith((".zip", ".csv")):
        yield f"-o {path.rpartition('/')[2]}"


def _sample(name: str, schema: Node, schemas: Node) -> object:
    given, schema = schema.get("examples"), _resolved(schema.get("anyOf", [schema])[0], schemas)
    if values := given or schema.get("enum"):
        return values[0]
    if schema.get("format") == "date-time":
        return "2030-06-01T18:00:00Z"
    return _SAMPLES.get(schema.get("type", ""), name.upper())
