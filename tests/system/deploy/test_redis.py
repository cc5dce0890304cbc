"""The shipped Redis settings, on a real Redis."""

import secrets
from contextlib import closing

import pytest
import redis
import yaml

from judge.errors import JudgeFailure
from judge.queue import Queue, check_broker, queue_name
from judge.settings import Settings
from tests.support.services import Service
from tests.support.waiting import wait_for
from tests.system.deploy.shipped import attempt, free_port, make_certificate, shipped

PASSWORD = secrets.token_hex(8)
LOOPBACK = {"bind 127.0.0.1 -::1": "bind 127.0.0.1"}


class ShippedRedis(Service):
    def __init__(self, *, tls):
        super().__init__()
        self.port, self.certificate = free_port(), make_certificate(self.folder)
        text = shipped("redis/tenguess.conf", LOOPBACK)
        if tls:  # As on a host, with the line that the file's comment gives.
            text += text.splitlines()[1].lstrip("# ").replace("PASSWORD", PASSWORD) + "\n"
            text += shipped("redis/tls.conf", {"* -::*": "127.0.0.1", "6380": self.port, "/etc/redis/tls": self.folder})
            self.options = []
        else:  # As in the compose file.
            changes = {"${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}": PASSWORD, "- 0.0.0.0": "- 127.0.0.1"}
            command = yaml.safe_load(shipped("docker/compose.yaml", changes))["services"]["redis"]["command"]
            self.options = [*command[2:], "--port", str(self.port)]
        (self.folder / "redis.conf").write_text(text)

    def command(self):
        return ["redis-server", self.folder / "redis.conf", *self.options]

    def answers(self):
        return "Ready to accept" in self.log()


def test_only_the_user_with_the_password_gets_in_and_it_can_wake_workers(tmp_path):
    with ShippedRedis(tls=False) as server:
        for stranger in ("", ":guess@", f":{PASSWORD}@", "default:guess@", "tenguess:guess@"):
            with pytest.raises(JudgeFailure, match=r"(?i)auth|password"):
                check_broker(Settings(broker_url=f"redis://{stranger}127.0.0.1:{server.port}/0"))
        url = f"redis://tenguess:{PASSWORD}@127.0.0.1:{server.port}/0"
        with closing(Queue(Settings(data=tmp_path, broker_url=url))) as queue, redis.Redis.from_url(url) as client:
            queue.wake("python")
            assert wait_for(lambda: client.llen(queue_name("python"))) == 1
            with pytest.raises(redis.exceptions.NoPermissionError):
                client.config_get("dir")


def test_tls_with_the_url_of_the_environment_file(tmp_path):
    [example] = [line[2:] for line in shipped("systemd/tenguess.env", {}).splitlines() if line.startswith("# rediss:")]
    with ShippedRedis(tls=True) as server:

        def connect(host, authority):
            url = example.replace("PASSWORD@HOST:6380", f"{PASSWORD}@{host}:{server.port}")
            check_broker(Settings(broker_url=url.replace("/etc/tenguess/ca.pem", str(authority))))

        connect("127.0.0.1", server.certificate)
        for host, authority in (("127.0.0.1", make_certificate(tmp_path)), ("localhost", server.certificate)):
            with pytest.raises(JudgeFailure, match="certificate verify failed"):
                connect(host, authority)


def test_redis_refuses_a_broken_file(tmp_path):
    text = shipped("redis/tenguess.conf", LOOPBACK | {"noeviction": "never"})
    done = attempt("redis-server", "-", "--port", "0", input=text, cwd=tmp_path)
    assert done.returncode == 1
    assert "maxmemory-policy" in done.stderr
