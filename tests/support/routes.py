"""The routes that the OpenAPI document leaves out, and what they declare."""

from fastapi.routing import iter_route_contexts


def pages_of(app, api_too=False):
    """Pairs of a method and a route."""
    routes = (route for route in iter_route_contexts(app.routes) if hasattr(route, "dependant"))
    return [
        (method, route)
        for route in routes
        if api_too or not route.include_in_schema
        for method in sorted(route.methods)
    ]


def fields_of(route, place):
    """By name, those in the `path`, the `query` or the `body`, with those of the route's dependencies."""

    def found(dependant):
        own = {field.alias: field for field in getattr(dependant, f"{place}_params")}
        return own | {name: field for each in dependant.dependencies for name, field in found(each).items()}

    return found(route.dependant)
