import multiprocessing
import time

import pytest

from judge.scheduling.leases import Lease
from tests.support.waiting import PATIENCE
from workers.context import WorkerContext
from workers.heartbeat import HUNG_STATUS, Heartbeat


def hang(settings):
    context = WorkerContext("hung", settings, {})
    with Heartbeat(context, context.connect()).holding(Lease(1, 1, "name"), hung_after=0.3):
        time.sleep(PATIENCE)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_slot_that_hangs_ends_and_so_gives_up_its_lease(settings, database):
    database.close()
    slot = multiprocessing.get_context("fork").Process(
        target=hang, args=[settings.model_copy(update={"lease_seconds": 1})]
    )
    slot.start()
    slot.join()
    assert slot.exitcode == HUNG_STATUS
