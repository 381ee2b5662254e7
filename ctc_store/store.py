"""One process's handles on the database, the volume and the broker."""

from ctc_store.broker import Broker
from ctc_store.database import Database
from ctc_store.orphans import Orphans
from ctc_store.settings import Settings
from ctc_store.volume import Volume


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
