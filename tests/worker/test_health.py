import socket

import pytest

from ctc_store.queueing import presence
from ctc_worker.health import check
from tests.store.drafts import write


def test_a_host_is_healthy_only_by_its_own_slots(store, monkeypatch):
    for host, queue in ("ours", "training"), ("theirs", "training"), ("theirs", "quick"):
        monkeypatch.setattr(socket, "gethostname", lambda host=host: host)
        write(store, presence.check_in, host + queue, queue, 60)
    check(store.settings, store.database)
    monkeypatch.setattr(socket, "gethostname", lambda: "ours")
    check(store.settings.model_copy(update={"quick_slots": 0}), store.database)
    with pytest.raises(SystemExit, match="0 of this host's 1 quick"):
        check(store.settings, store.database)
