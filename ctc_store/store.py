"""One process's handles on the database, the volume and the broker."""

from ctc_store.db.database import Database
from ctc_store.files.orphans import Orphans
from ctc_store.files.volume import Volume
from ctc_store.queueing.broker import Broker
from ctc_store.settings import Settings


class Store:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings)
        self.volume = Volume(settings.data_dir, self.database)
        self.orphans = Orphans(settings.data_dir, self.database)
        self.broker = Broker(settings, self.database)

    def close(self) -> None:
        self.broker.celery.close()
        self.database.engine.dispose()
