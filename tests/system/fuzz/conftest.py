import socket
import threading
from contextlib import ExitStack, closing, contextmanager

import httpx
import pytest
import uvicorn

from judge.settings import Settings
from judge.store.migrate import migrate
from judge.web import create_app
from tests.support.servers import LEAN
from tests.support.waiting import PATIENCE, wait_for
from tests.system.fuzz.target import Target


@contextmanager
def serving(settings):
    """A site on a port of its own. It runs in a thread, which spares the start of an interpreter."""
    app = create_app(settings)
    migrate(app.state.backend.database)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, timeout_keep_alive=PATIENCE))
    with closing(socket.socket(proto=socket.IPPROTO_TCP)) as listener:
        listener.bind(("127.0.0.1", 0))
        thread = threading.Thread(target=server.run, args=[[listener]])
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            wait_for(lambda: server.started)
            with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as http:
                yield Target(app, url, http)
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="package")
def targets(postgres, tmp_path_factory):
    """A site on each database, since they differ over NUL and large numbers."""
    with ExitStack() as stack:
        urls = None, stack.enter_context(postgres.database())
        options = {"rate_factor": 1_000_000, **LEAN}
        settings = [Settings(data=tmp_path_factory.mktemp("fuzz"), database_url=url, **options) for url in urls]
        yield [stack.enter_context(serving(each)) for each in settings]
