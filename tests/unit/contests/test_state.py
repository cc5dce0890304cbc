"""A contest's state, its freeze and each entrant's deadline follow from its times."""

from datetime import UTC, datetime, timedelta

import pytest

from judge.contests.freeze import is_frozen
from judge.contests.state import deadline_of, is_over_for, state_at
from judge.store.models import Contest, Entrant

START, FREEZE, END, LATER = (datetime(2030, 6, day, tzinfo=UTC) for day in (1, 2, 3, 4))
TICK = timedelta(microseconds=1)


def contest(**fields):
    return Contest(**{"starts_at": START, "ends_at": END} | fields)


@pytest.mark.parametrize(
    ("time", "state"), [(START - TICK, "upcoming"), (START, "open"), (END - TICK, "open"), (END, "judging")]
)
def test_a_contest_is_open_from_its_start_until_just_before_its_deadline(time, state):
    assert state_at(contest(), time) == state


def test_without_times_it_is_always_open():
    assert state_at(Contest(), LATER) == "open"
    assert not is_over_for(Contest(), Entrant(ends_at=START), LATER)


def test_a_freeze_begins_at_its_time_and_holds_back_the_final_state_until_it_is_lifted():
    frozen = contest(freeze_at=FREEZE)
    assert [is_frozen(frozen, time) for time in (FREEZE - TICK, FREEZE, LATER)] == [False, True, True]
    frozen.decided_at = END
    assert state_at(frozen, LATER) == "judging"
    frozen.unfrozen_at = LATER
    assert (state_at(frozen, LATER), is_frozen(frozen, LATER)) == ("final", False)


def test_an_extension_only_ever_adds_time_and_ends_when_the_contest_is_decided():
    extended = Entrant(ends_at=LATER)
    assert [deadline_of(contest(), each) for each in (None, Entrant(ends_at=START), extended)] == [END, END, LATER]
    assert [is_over_for(contest(), extended, time) for time in (END, LATER)] == [False, True]
    assert is_over_for(contest(decided_at=END), extended, END)
