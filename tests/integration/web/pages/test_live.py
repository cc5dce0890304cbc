"""The hub of server-sent events."""

import asyncio

import pytest
from sqlalchemy import text

from judge.errors import BadInput
from judge.web import live
from judge.web.live import Hub, stamp_of
from tests.support.waiting import PATIENCE

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])


def event(seen):
    return f"data: {stamp_of(seen)}\n\n"


def run(story):
    """No task may outlive the story."""

    async def told():
        async with asyncio.timeout(PATIENCE):
            await story()
            while len(asyncio.all_tasks()) > 1:
                await asyncio.sleep(0)

    asyncio.run(told())


def test_readers_of_a_topic_share_one_look_and_hear_only_of_changes(database):
    hub = Hub(database)
    seen = iter(["old", "old", "old", "new"])

    def never(_):
        pytest.fail("The second reader's look was used.")

    async def story():
        first = hub.stream("board", lambda _: next(seen, "new"), 0).body_iterator
        second = hub.stream("board", never, 0).body_iterator
        other = hub.stream("other", lambda _: "other", 0).body_iterator
        assert await asyncio.gather(*map(anext, (first, second, other))) == [event("old")] * 2 + [event("other")]
        assert await anext(first) == event("new")
        await first.aclose()
        assert await anext(second) == event("new")
        await second.aclose()
        await other.aclose()

    run(story)


def test_a_stream_whose_access_changed_ends(database):
    hub, seen = Hub(database), ["old"]

    def look(_):
        if not seen:
            raise live.AccessChanged
        return seen[0]

    async def story():
        reader = hub.stream("board", look, 0.05).body_iterator
        assert await anext(reader) == event("old")
        seen.clear()
        assert [said async for said in reader] in ([event(live.AccessChanged)], [])  # A slow reader only reconnects.
        assert not hub._topics

    run(story)


def test_a_crowd_is_told_of_a_change_in_turns(database, monkeypatch):
    monkeypatch.setattr(live, "NOTIFICATIONS_PER_SECOND", 1 / 3600)
    monkeypatch.setattr(live, "PING_SECONDS", 0.01)
    hub, seen = Hub(database), ["old"]

    async def news(reader):
        while (said := await anext(reader)) == event("old"):
            pass
        return said

    async def story():
        first, second = (hub.stream("board", lambda _: seen[-1], 0).body_iterator for _ in range(2))
        assert await asyncio.gather(anext(first), anext(second)) == [event("old")] * 2
        seen.append("new")
        assert {await news(first), await news(second)} == {event("new"), "event: waiting\ndata: turn\n\n"}
        (topic,) = hub._topics.values()
        assert len(topic.pending) == 1
        await first.aclose()
        await second.aclose()
        assert not topic.pending

    run(story)


def test_pages_beyond_the_limit_are_turned_away_until_one_leaves(database, monkeypatch):
    monkeypatch.setattr(live, "MAX_STREAMS", 1)
    hub = Hub(database)

    async def story():
        first = hub.stream("board", lambda _: 1, 60).body_iterator
        await anext(first)
        assert hub.stream("other", lambda _: 1, 60).status_code == 204
        await first.aclose()
        assert hub.stream("other", lambda _: 1, 60).status_code == 200

    run(story)
    monkeypatch.undo()
    monkeypatch.setattr(live.resource, "getrlimit", lambda _: (1024, 4096))
    assert live.most_streams() == 512


def test_a_stream_outlasts_a_database_error_tells_of_a_refusal_and_ends_on_a_fault(database):
    hub, steps = Hub(database), iter(["SELECT nonsense", BadInput("gone", "Gone."), ZeroDivisionError()])

    def look(session):
        if isinstance(step := next(steps), str):
            session.execute(text(step))
        raise step

    async def story():
        assert [each async for each in hub.stream("board", look, 0).body_iterator] == [event("gone")]

    run(story)


def test_a_stream_repeats_its_stamp_and_ends_when_it_is_old_or_the_hub_closes(database, monkeypatch):
    monkeypatch.setattr(live, "PING_SECONDS", 0.001)
    hub = Hub(database)

    async def story():
        events = hub.stream("board", lambda _: 1, 60).body_iterator
        assert [await anext(events), await anext(events)] == [event(1)] * 2
        with monkeypatch.context() as patch:
            patch.setattr(live, "STREAM_SECONDS", 0.005)
            assert {each async for each in hub.stream("board", lambda _: 1, 60).body_iterator} <= {event(1)}
        hub.close()
        assert [each async for each in events] == []
        assert [each async for each in hub.stream("board", lambda _: 1, 60).body_iterator] == []

    run(story)
