"""`submit` waits for the rank that a long board gives a moment after the result."""

from types import SimpleNamespace

import pytest

from judge.cli.remote import polling


def submission(done=True, rank=None):
    progress = SimpleNamespace(place=None, no_worker=False, played=0, total=1)
    facts = {"id": 1, "contest": "cup", "status": "", "late": False}
    return SimpleNamespace(**facts, progress=progress, done=done, counted=done, rank=rank)


@pytest.mark.parametrize(("frozen", "rank"), [(False, 7), (True, None)])
def test_the_rank_is_waited_for_unless_the_board_is_frozen(monkeypatch, frozen, rank):
    monkeypatch.setattr(polling, "FIRST_PAUSE_SECONDS", 0)
    polls = iter([submission(), submission(), submission(rank=7)])
    client = SimpleNamespace(submission=lambda _: next(polls), contest=lambda _: SimpleNamespace(frozen=frozen))
    assert polling.watch(client, submission(done=False)).rank == rank
