import gc
import math
import os

import pytest
from hypothesis import settings

from tests.support import bots

pytest_plugins = ["tests.support.fixtures", "tests.support.sign_in.fixtures"]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # The default spends a twentieth of a run looking through the libraries for garbage.


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Each of xdist's processes gets an equal run of the tests. The longest head those runs, so none ends it alone."""
    processes, usual = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "0")), float(config.getini("timeout"))
    longest = [item for item in items if any(mark.args[0] > usual for mark in item.iter_markers("timeout"))][:processes]
    for item in longest:
        items.remove(item)
    for place, item in enumerate(longest):
        items.insert(math.ceil(place * (len(items) + len(longest)) / processes), item)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def settings_for_tests():
    """A developer's own TENGUESS_DATABASE_URL must never reach a test, and other tests must not starve its workers."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("TENGUESS_")]:
            patch.delenv(name)
        patch.setenv("TENGUESS_NICENESS", "0")
        yield


@pytest.fixture(scope="session", autouse=True)
def shared_compiles(tmp_path_factory, worker_id):
    own = tmp_path_factory.getbasetemp()
    cache = (own if worker_id == "master" else own.parent) / "cache"
    bots.compiled = cache / "tenguess"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(cache))  # `tenguess run` shares them too, and leaves the developer's alone.
        yield
