"""Schemathesis over every operation, as an admin, an entrant and a guest, on both databases."""

import json
from collections import Counter
from copy import deepcopy

import pytest
import requests
import schemathesis
from hypothesis import given
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from tests.support.servers import bearer
from tests.system.fuzz.damage import NASTY, chance, with_nasty_leaf
from tests.system.fuzz.effort import HANG_SECONDS, LONG, effort
from tests.system.fuzz.target import REAL, ROLES, SPEC


def made_real(random, values, share):
    return {
        name: random.choice(REAL[name]) if name in REAL and random.random() < share else value
        for name, value in values.items()
    }


def aim(random, case):
    """Points what was generated at things that exist, and then perhaps spoils one value."""
    case.path_parameters = made_real(random, case.path_parameters, 0.9)
    case.query = made_real(random, case.query or {}, 0.5)
    case.headers.pop("Authorization", None)
    if case.query and random.random() < 0.3:
        case.query[random.choice(list(case.query))] = random.choice(NASTY).encode(errors="replace").decode()
    if isinstance(case.body, dict):
        if "game" in case.body and random.random() < 0.7:
            slug = case.path_parameters.get("slug", f"cup-{random.getrandbits(32)}")
            case.body = deepcopy(SPEC) | {"slug": slug, "ends_at": REAL["ends_at"][0]}
        elif "game" not in case.body:
            case.body = made_real(random, case.body, 0.7)
        if case.media_type == "application/json" and random.random() < 0.5:
            # As bytes, since Schemathesis itself cannot take a lone surrogate.
            case.body = json.dumps(with_nasty_leaf(random, case.body), default=str).encode()


@pytest.mark.timeout(0 if LONG else 600)
def test_no_operation_fails(targets, subtests):
    schema = schemathesis.openapi.from_dict(targets[0].http.get("/openapi.json").json())
    statuses = Counter()

    def fuzz(operation, session):
        cases = operation.as_strategy()
        if LONG:
            cases |= operation.as_strategy(GenerationMode.NEGATIVE)

        @effort(1, shrink=False)
        @given(cases, chance)
        def check(case, random):
            aim(random, case)
            for target in targets:
                for role in ROLES if LONG else ("admin", random.choice(["entrant", "guest"])):
                    headers = bearer(target.tokens[role]) if target.tokens[role] else {}
                    response = case.call(target.url, session, headers, timeout=HANG_SECONDS)
                    case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
                    statuses[response.status_code] += 1
                    if response.status_code == 401 and role != "guest":
                        target.renew()

        check()

    with requests.Session() as session:
        session.trust_env = False
        for operation in schema.get_all_operations():
            with subtests.test(operation.ok().label):
                fuzz(operation.ok(), session)
    print(f"{statuses.total():,} requests: {sorted(statuses.items())}")
    assert sum(count for status, count in statuses.items() if status < 300) > statuses.total() / 5
