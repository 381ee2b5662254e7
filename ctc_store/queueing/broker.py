"""Celery, which wakes workers. A message says only that a queue has work; the database says which job."""

import logging
import os
from typing import Any, get_args

from celery import Celery
from kombu import Queue
from kombu.transport import TRANSPORT_ALIASES
from kombu.transport import sqlalchemy as sql_transport
from sqlalchemy import Engine

from ctc_store.db.database import Database, sqlite_engine
from ctc_store.queueing import jobs
from ctc_store.settings import BROKER_FILE, QueueName, Settings

TASK = "ctc.run_next_job"
log = logging.getLogger(__name__)


class _EmbeddedChannel(sql_transport.Channel):
    def _engine_from_config(self) -> Engine:
        return sqlite_engine(self.connection.client.hostname, synchronous="NORMAL")

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        message = super()._get(queue)
        # kombu would keep every delivered message for ever.
        self.session.query(self.message_cls).filter_by(visible=False).delete()
        self.session.commit()
        return message


class EmbeddedTransport(sql_transport.Transport):
    Channel = _EmbeddedChannel
    polling_interval = 0.1


TRANSPORT_ALIASES["embedded"] = f"{__name__}:EmbeddedTransport"


class Broker:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        # Celery would put these, which are meant for some other program, before our own settings.
        for name in [name for name in os.environ if name.startswith("CELERY_")]:
            del os.environ[name]
        self.celery = Celery("ctc", set_as_current=False)
        self.celery.conf.update(
            broker_url=settings.broker_url or f"embedded+sqlite:///{settings.data_dir / BROKER_FILE}",
            # Without these, publishing to a frozen or absent Redis would hold up a request for ever.
            broker_transport_options={"socket_timeout": 2, "socket_connect_timeout": 2, "max_retries": 0},
            task_publish_retry=False,
            broker_connection_max_retries=None,
            task_queues=[Queue(name, routing_key=name) for name in get_args(QueueName)],
            task_ignore_result=True,
            worker_enable_remote_control=False,
        )

    def declare_queues(self) -> None:
        """Processes that start together on the embedded broker would race to make its tables."""
        with self.celery.connection_for_write() as connection:
            for queue in self.celery.conf.task_queues:
                queue(connection.default_channel).declare()

    def dispatch(self) -> None:
        """Wake a worker for each queue with a job that can start. Call it after any change to a job.

        It never raises: the change is committed, and the sweeper calls again.
        """
        try:
            with self._database.read() as connection:
                queues = jobs.queues_with_work(connection)
            for queue in queues:
                self._wake(queue)
        except Exception as error:
            log.warning("Workers could not be woken, and will be tried again: %s", error)

    def _wake(self, queue: str) -> None:
        """One message is enough, as the slot that takes it passes the word on."""
        with self.celery.producer_or_acquire() as producer:
            if not self.celery.amqp.queues[queue](producer.channel).queue_declare().message_count:
                self.celery.send_task(TASK, queue=queue, producer=producer)
