import asyncio
from contextlib import ExitStack, closing
from datetime import datetime

import pytest

from judge.web import create_app
from tests.system.secrecy.story import CREATED, Story


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def story(settings, database, monkeypatch):
    class Clock(datetime):
        time = CREATED

        @classmethod
        def now(cls, tz=None):
            return cls.time

    async def in_this_thread(function, *arguments, **_):
        """One request is made at a time, and handing it to a thread and back is a third of its cost."""
        return function(*arguments)

    for module in ("judge.store.models.base", "judge.web.middleware.arrival"):
        monkeypatch.setattr(f"{module}.datetime", Clock)
    monkeypatch.setattr("anyio.to_thread.run_sync", in_this_thread)
    unlimited = settings.model_copy(update={"rate_factor": 1_000_000})  # A refusal would hide a leak.
    apps = [create_app(unlimited) for _ in range(2)]
    with ExitStack() as stack:
        for app in apps:
            stack.enter_context(closing(app.state.backend.database))
            stack.enter_context(closing(app.state.backend.queue))
        story = Story(apps, stack.enter_context(closing(asyncio.new_event_loop())), Clock)
        stack.enter_context(closing(story.file))
        yield story
