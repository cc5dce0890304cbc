"""The settings that keep the site quick. The benchmark shows what they gain."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from judge.server.startup import _listen
from tests.chaos.rigs import running
from tests.support.bots import solution
from tests.support.waiting import wait_for


def test_a_response_is_not_held_back_for_an_acknowledgement():
    with _listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()) as client:
        client.sendall(b"GET")
        with listener.accept()[0] as accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_the_first_uploads_to_a_process_do_not_each_load_the_encoding_models():
    script = """
import sys
from judge.server.startup import _load_site
from submissions.intake.decoding import decode

_load_site()
opened = []
sys.addaudithook(lambda event, arguments: event == "open" and opened.append(arguments[0]))
for data in b"pass", "# café".encode(), "# café".encode("cp1252"):
    decode(data, "a bot")
print(opened)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize(("setting", "added"), [("", 10), ("0", 0)], ids=["default", "off"])
def test_the_sweeper_the_worker_and_its_bots_give_way_to_the_site(tmp_path, monkeypatch, setting, added):
    monkeypatch.setenv("TENGUESS_NICENESS", setting)

    def bot():
        with suppress(psutil.NoSuchProcess):
            for process in rig.worker().children(recursive=True):
                if process.name().startswith("python") and process.parent().name() == "bwrap":
                    return process.nice(), Path(f"/proc/{process.pid}/cgroup").read_text()
        return None

    with running("up", tmp_path, workers=1) as rig:
        token = rig.site.add_user("ada")
        slug = rig.site.add_contest(token)
        rig.site.submit(token, solution("import time; time.sleep(2)"), contest=slug)
        niceness, groups = wait_for(bot)
        usual = rig.site.child("site").nice()
        assert niceness == rig.worker().nice() == min(19, usual + added)
        assert rig.site.child("sweeper").nice() == min(19, usual + added // 2)
    shares = [line for line in groups.splitlines() if "cpu" in line.split(":")[1].split(",")]
    assert os.geteuid() != 0 or not niceness or all("/tenguess-" in line for line in shares)
