import os
import socket
from contextlib import ExitStack

import pytest

from judge.referee import cores
from judge.referee.cores import one_core


@pytest.fixture
def masks(monkeypatch):
    """Each mask that is set, on a host with two cores whose numbers no other judge claims."""
    seen, first = [], 10**6 + 2 * os.getpid()
    monkeypatch.setattr(cores.os, "sched_getaffinity", lambda _: {first, first + 1})
    monkeypatch.setattr(cores.os, "sched_setaffinity", lambda _, mask: seen.append({core - first for core in mask}))
    return seen


def test_batches_take_a_core_each_while_there_is_one_and_give_it_back(masks):
    with ExitStack() as batches:
        for _ in range(3):
            batches.enter_context(one_core())
        assert sorted(masks, key=min) == [{0}, {1}]
    assert masks[-1] == {0, 1}
    with one_core():
        assert len(masks[-1]) == 1


def test_a_host_that_refuses_the_claim_plays_unpinned(masks, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(socket.socket, "bind", refuse)
    with one_core():
        assert masks == []
