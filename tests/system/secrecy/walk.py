"""Asking every route, as every role.

A request takes some milliseconds, so in each scene a few roles try every value of the parameters and the others take
turns at them. With SECRECY_WALK=all in the environment, all roles try all combinations.
"""

import os
import re
from collections import defaultdict
from itertools import product
from urllib.parse import urlencode

from fastapi.routing import iter_route_contexts

from tests.system.secrecy.canaries import canaries
from tests.system.secrecy.roles import ROLES
from tests.system.secrecy.search import searcher
from tests.system.secrecy.table import IN_TURN, QUERIES, TABLE

EVERYTHING = os.environ.get("SECRECY_WALK") == "all"

_PARAMETER = re.compile(r"(\w+)\}?/(?=\{\w+\})")
_IN_A_CONTEST = re.compile(r"/(contests|submissions)/\{")


def routes_of(app):
    """{"METHOD path": the names of its query's parameters}, also for pages and mounts, which OpenAPI leaves out."""

    def queries(dependant):
        own = [field.alias for field in dependant.query_params]
        return own + [name for each in dependant.dependencies for name in queries(each)]

    return {
        f"{method} {route.path_format}": queries(route.dependant) if hasattr(route, "dependant") else []
        for route in iter_route_contexts(app.routes)
        for method in (route.methods or {"GET"}) - {"HEAD"}
    }


def urls(story, route, queries, turn=0):
    """For each value of the path's parameters, its addresses with each query. `turn` decides which comes first."""
    template, known = route.split()[1], QUERIES if EVERYTHING else QUERIES | (TABLE[route].fewer or {})
    in_turn = () if EVERYTHING else IN_TURN
    for number, values in enumerate(product(*map(story.values, _PARAMETER.findall(template))), turn):
        path = re.sub(r"\{\w+\}", "{}", template).format(*values)
        choices = [_rotated(known[name], number)[: 1 if name in in_turn else None] for name in queries]
        pairs = ([pair for pair in zip(queries, chosen, strict=True) if pair[1]] for chosen in product(*choices))
        yield [f"{path}?{urlencode(query)}" if query else path for query in pairs]


def _rotated(values, turn):
    return values[turn % len(values) :] + values[: turn % len(values)]


class Walker:
    def __init__(self, story):
        self.story, self.routes = story, routes_of(story.app)
        self.faults, self.answered, self.walks = [], set(), 0

    def walk(self, title, scene, thorough=(), others=ROLES, only=""):
        """Notes each leak and each missing refusal. `only` is a pattern for the routes to ask.

        The `thorough` roles try every address, and each of the `others` one address of each route. Unless routes that
        read are left out, each canary must also reach every thorough role that it is for, or its search proves nothing.
        """
        controlled = set(thorough) if only in ("", "^GET") else set()
        roles = {role: role in thorough or EVERYTHING for role in (ROLES if EVERYTHING else (*thorough, *others))}
        assert self.story.do("admin", "GET", "/api/v1/contests/cup")["state"] == scene.state
        expected = canaries(self.story, scene)
        search = searcher({name: texts for name, (texts, _) in expected.items()})
        seen = defaultdict(set)
        for role, route, url, answer, wrote in self._answers(roles, only):
            where = f"{title}: {role}: {route.split()[0]} {url}"
            inside = _IN_A_CONTEST.search(route) and not TABLE[route].door
            may = TABLE[route].may & scene.viewers if inside else TABLE[route].may
            if role not in may and not answer.refused and (answer.status != 422 or "?" not in url):
                self.faults.append(f"{where} is not refused: {answer.status}")
            if wrote and (not answer.ok or route.startswith("GET")):
                self.faults.append(f"{where} changes something")
            if answer.status >= 500:
                self.faults.append(f"{where} fails")
            if answer.ok:
                self.answered.add(route)
            for name in search(answer) - ({"key"} if TABLE[route].opens and scene.played and answer.ok else set()):
                seen[name].add(role)
                if role not in expected[name][1]:
                    self.faults.append(f"{where} gives away {name}")
        for name, (_, audience) in expected.items():
            if missed := (audience & controlled) - seen[name]:
                self.faults.append(f"{title}: {name} never reaches {sorted(missed)}")
        self.walks += 1
        return seen

    def _answers(self, roles, only):
        story = self.story
        saved, writes = story.save(), story.writes()
        for route, queries in self.routes.items():
            line = TABLE[route]
            if (line.stateless and self.walks) or not re.search(only, route):
                continue
            for turn, (role, thorough) in enumerate(roles.items(), self.walks):
                if only and role not in line.may and not EVERYTHING:  # The whole walks ask for these refusals.
                    continue
                paths = list(urls(story, route, queries, turn))
                if not (EVERYTHING or (thorough and role in line.may)):
                    paths = [paths[turn % len(paths)][:1]]
                for addresses in paths:
                    for url in addresses:
                        answer = story.ask(role, route.split()[0], url, line.json, line.form, line.file)
                        if wrote := story.writes() != writes:
                            story.load(saved)
                            writes = story.writes()
                        yield role, route, url, answer, wrote
                        # No query but a round's number makes it exist.
                        if (
                            answer.status in (401, 404)
                            and not EVERYTHING
                            and not ("round" in queries and QUERIES["round"][1:])
                        ):
                            break
