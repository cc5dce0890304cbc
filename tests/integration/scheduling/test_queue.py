import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from structlog.testing import capture_logs

from judge.queue import PLAY_TASK, Queue, make_celery, queue_name
from judge.settings import Settings
from tests.support.waiting import wait_for


def take_all(settings, language="python"):
    with make_celery(settings).connection_for_read() as connection:
        return list(iter(lambda: connection.default_channel.basic_get(queue_name(language), no_ack=True), None))


@pytest.fixture(params=["folder", "redis"])
def broker(request, tmp_path):
    url = request.getfixturevalue("redis_server").url if request.param == "redis" else None
    return Settings(data=tmp_path, broker_url=url)


def test_a_message_goes_to_its_language_and_carries_nothing(broker, monkeypatch, tmp_path):
    monkeypatch.setenv("CELERY_BROKER_URL", f"redis+socket://{tmp_path}/of-another-program")
    with closing(Queue(broker)) as queue:
        queue.wake("python")
        (message,) = wait_for(lambda: take_all(broker))
    assert (message.headers["task"], message.payload[:2]) == (PLAY_TASK, [[], {}])
    assert take_all(broker, "java") == []


def test_each_message_file_is_taken_once_and_a_damaged_one_is_dropped(tmp_path):
    settings = Settings(data=tmp_path)
    (tmp_path / "queue").mkdir()
    (tmp_path / "queue" / f"cut-short.{queue_name('python')}").touch()
    taken = []
    with closing(Queue(settings)) as queue, ThreadPoolExecutor(4) as pool:
        queue.wake("python", 200)

        def take():
            taken.extend(message.headers["id"] for found in pool.map(take_all, [settings] * 4) for message in found)
            return len(taken) >= 200

        wait_for(take)
    assert len(set(taken)) == len(taken) == 200
    assert list((tmp_path / "queue").iterdir()) == []


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["down", "frozen"])
def test_a_broken_broker_holds_up_no_caller_and_is_used_again_once_it_is_back(redis_server, tmp_path, fault):
    settings = Settings(data=tmp_path, broker_url=redis_server.url)
    with closing(Queue(settings)) as queue, capture_logs() as logs:
        queue.wake("python")
        wait_for(lambda: take_all(settings))
        redis_server.process.send_signal(fault)
        queue.wake("python")
        wait_for(lambda: logs)
        assert "cannot be reached" in logs[0]["event"]
        redis_server.stop()
        redis_server.start()
        queue.wake("python")
        assert len(wait_for(lambda: take_all(settings))) == 1
