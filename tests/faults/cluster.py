"""A service with two workers and servers of its own, and the ways to kill each part."""

import signal
import sqlite3
from contextlib import ExitStack, closing, contextmanager, suppress

import psutil

from tests.servers import COMPOSE, PATIENCE, eventually, private_postgres, private_redis
from tests.service import ENDLESS, Service

ENDLESS_ON_A_YEAR = ENDLESS | {"rows": 15}


class Cluster(Service):
    """Embedded, the first command is API and worker at once."""

    postgres = redis = None

    @property
    def victims(self):
        return ["job", "slot", "worker", "api", *(["redis", "postgres"] if self.postgres else [])]

    def slots(self):
        return [slot for top in self.processes[-2:] for slot in _spawned(psutil.Process(top.pid))]

    @contextmanager
    def sqlite_locked(self):
        with closing(sqlite3.connect(self.data / "ctc.sqlite", timeout=PATIENCE)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    def kill(self, victim, random):
        """`kill -9` one such part, and start it again if that is not ctc's own task."""
        match victim:
            case "job" | "slot":
                jobs = eventually(lambda: [job for slot in self.slots() for job in _spawned(slot)])
                with suppress(psutil.NoSuchProcess):
                    job = random.choice([job for job in jobs if job.status() == "running"] or jobs)
                    (job if victim == "job" else psutil.Process(job.ppid())).kill()
            case "worker":
                self.replace(random.randrange(1, len(self.processes)), signal.SIGKILL)
            case "api":
                self.replace(0, signal.SIGKILL)
            case "redis" | "postgres":
                server = getattr(self, victim)
                server.kill()
                server.start()


def _spawned(parent):
    with suppress(psutil.NoSuchProcess):
        return [child for child in parent.children() if "--multiprocessing-fork" in child.cmdline()]
    return []


@contextmanager
def running(mode, folder, **settings):
    settings = {"lease_seconds": 3, "threads": 1} | settings
    worker = COMPOSE["worker"]["command"]
    with ExitStack() as stack:
        if mode == "embedded":
            cluster = Cluster(folder, ["ctc", "serve"], worker, **settings)
        else:
            postgres = stack.enter_context(private_postgres())
            # It keeps nothing on disk, so each kill loses the queue.
            redis = stack.enter_context(private_redis("--appendonly", "no", "--save", ""))
            settings |= {"database_url": postgres.new_database(), "broker_url": redis.url}
            cluster = Cluster(folder, COMPOSE["api"]["command"], worker, worker, **settings)
            cluster.postgres, cluster.redis = postgres, redis
        cluster.run(COMPOSE["migrate"]["command"]).check_returncode()
        yield stack.enter_context(cluster)
