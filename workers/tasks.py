"""The one Celery task."""

from functools import cache

from celery import Celery, signals
from kombu import Queue

from judge.queue import PLAY_TASK, make_celery, queue_name
from workers.context import WorkerContext
from workers.slot import Slot


def make_worker_app(context: WorkerContext) -> Celery:
    app = make_celery(context.settings)
    app.conf.task_queues = [
        Queue(queue_name(language), routing_key=queue_name(language)) for language in context.languages
    ]

    @cache
    def slot() -> Slot:
        """Made in each pool process, after the fork: connections and threads do not survive one."""
        return Slot(context)

    @signals.worker_process_init.connect(weak=False)
    def start_slot(**_: object) -> None:
        slot().sandbox  # noqa: B018 - Probe it now, so that the first submission does not wait for that.

    @signals.worker_process_shutdown.connect(weak=False)
    def finish_slot(**_: object) -> None:
        slot().finish()

    @app.task(name=PLAY_TASK, shared=False)
    def play_waiting_batches() -> None:
        slot().work()

    return app
