import signal
import socket
import subprocess
import sys

import pytest

from judge.errors import BadInput
from judge.settings import Settings, load_settings
from tests.support.commands import run
from tests.support.rows import FIRST_FIT
from tests.support.servers import NO_CONTESTS, Running, Site, is_alive, tenguess
from tests.support.waiting import wait_for

CHILDREN = ("site", "worker", "sweeper")
NO_NAMESPACES = ("bwrap", "--unshare-user", "--disable-userns", "--uid", "1000", "--dev-bind", "/", "/")
embedded = pytest.mark.parametrize("backend", ["sqlite"])


def refusal(*arguments, status=2, **options):
    done = tenguess(*arguments, **options)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.fixture
def settings(settings):
    return settings.model_copy(update=NO_CONTESTS)


@embedded
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_up_leaves_nothing_running(site, how):
    site.wait_for_output("The worker is ready")
    site.wait_for(lambda: site.child("worker").children())
    listening = [name for name in CHILDREN if site.child(name).net_connections("tcp")]
    assert listening == ["site"]
    family = site.family()
    slug = site.add_contest(site.add_user("root", admin=True))
    with site.http.stream("GET", f"/contests/{slug}/leaderboard/events") as stream:
        events = stream.iter_text()
        assert next(events).startswith("data: ")
        assert site.stop(how) == (-how if how == signal.SIGKILL else 0)
        if how != signal.SIGKILL:
            assert all(event.startswith("data: ") for event in events)  # A stream that was cut off would raise.
    wait_for(lambda: not any(map(is_alive, family)), site.output)
    assert "Traceback" not in site.output()


@embedded
def test_up_restarts_what_dies_and_ignores_the_modules_in_its_working_folder(settings, tmp_path):
    for name in ("judge.py", "workers/__init__.py", "submissions.py", "queue.py", "celeryconfig.py", "billiard.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("raise SystemExit('the wrong module')")
    token = tenguess("user", "add", "ada", "--admin", settings=settings).stdout.splitlines()[-1]
    with Site(settings.model_copy(update={"lease_seconds": 2, "max_attempts": 100}), tmp_path) as site:
        assert site.setup_link is None
        site.wait_for_output("The worker is ready")
        family = site.family()[1:]
        for child in [child for name in CHILDREN for child in site.children(name)]:
            child.kill()
        wait_for(lambda: not any(map(is_alive, family)))
        submission = site.submit(token, FIRST_FIT, contest=site.add_contest(token))
        assert site.result(token, submission)["summary"]["games"] == 10
        site.wait_for(lambda: [len(site.children(name)) for name in CHILDREN] == [2, 1, 1])
        assert "the wrong module" not in site.output()


@pytest.mark.parametrize("backend", ["postgresql"])
def test_serve_and_a_worker_share_no_disk(server_settings, tmp_path):
    elsewhere = server_settings.model_copy(update={"data": tmp_path / "elsewhere"})
    with Running(elsewhere, tmp_path, "worker"), Site(server_settings, tmp_path, "serve") as site:
        assert site.child("worker") is None
        token = site.add_user("ada", admin=True)
        submission = site.submit(token, FIRST_FIT, contest=site.add_contest(token))
        assert site.result(token, submission)["summary"]["games"] == 10


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} on 127.0.0.1 is already in use" in refusal("up", "--data", tmp_path, "--port", port)


def test_a_server_without_a_sandbox_refuses_to_judge(tmp_path):
    for command in (["up", "--port", 0], ["worker"]):
        assert "cannot make a sandbox" in refusal(*command, "--data", tmp_path, under=NO_NAMESPACES, status=3)


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    told = refusal("up", "--port", 0, "--data", tmp_path / "file/data")
    assert f"{tmp_path}/file/data cannot be used: Not a directory" in told


def test_an_unreachable_database_is_named_without_its_password(tmp_path):
    env = {"TENGUESS_DATABASE_URL": f"postgresql://ada:hunter2@/contests?host={tmp_path}"}
    told = refusal("up", "--port", 0, "--data", tmp_path, env=env, status=3)
    assert "contests" in told
    assert "No such file or directory" in told
    assert "hunter2" not in told


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "tenguess.db").write_text("a shopping list " * 100)
    refused = run("migrate", "--data", tmp_path)
    assert (refused.exit_code, refused.stdout) == (3, "")
    assert "tenguess.db cannot be used: file is not a database" in refused.stderr
    assert (tmp_path / "tenguess.db").read_text() == "a shopping list " * 100


def test_an_unreachable_broker_is_named(tmp_path):
    env = {"TENGUESS_BROKER_URL": f"redis+socket://{tmp_path}/none.sock"}
    told = refusal("worker", "--data", tmp_path, env=env, status=3)
    assert "TENGUESS_BROKER_URL" in told
    assert "none.sock" in told


def test_a_taken_name_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("user", "add", "ada", "--data", "data").exit_code == 0
    refused = run("user", "add", "ADA", "--data", tmp_path / "data")
    assert (refused.exit_code, refused.stdout, "ada" in refused.stderr.lower()) == (2, "", True)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://ada:hunter2@/contests"),
        ("DATABASE_URL", "sqlite:///:memory:"),
        ("BROKER_URL", "amqp://ada:hunter2@"),
        ("WORKERS", "257"),
        ("PROCESSES", "0"),
        ("LEASE_SECONDS", "nan"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(monkeypatch, name, value):
    monkeypatch.setenv(f"TENGUESS_{name}", value)
    with pytest.raises(BadInput, match=f"^TENGUESS_{name} cannot be used") as refused:
        load_settings()
    assert "hunter2" not in refused.value.message


def test_an_option_beats_the_environment_and_children_get_the_result(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TENGUESS_PORT", "1")
    monkeypatch.setenv("TENGUESS_WORKERS", "7")
    settings = load_settings(port=2, workers=None, data="here", database_url="sqlite:///there.db")
    assert (settings.port, settings.workers, settings.data) == (2, 7, tmp_path / "here")
    monkeypatch.chdir("/")
    for name, value in settings.environment().items():
        monkeypatch.setenv(name, value)
    assert Settings().model_dump() == settings.model_dump() | {"database_url": f"sqlite:///{tmp_path}/there.db"}
    with pytest.raises(BadInput, match=r"^--port cannot be used"):
        load_settings(port=65536)


def test_the_commands_load_no_heavy_library_until_they_run():
    code = "import sys, judge.cli.admin.server; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"celery", "fastapi", "pydantic", "sqlalchemy"}.isdisjoint(loaded)
