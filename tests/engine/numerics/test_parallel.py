import signal
import threading

import numpy as np
import pytest

from ctc_engine.methods.clustering import _lloyd, som
from ctc_engine.numerics import parallel
from tests.engine.fields import noise, run


@pytest.mark.parametrize("restarts", [1, 4])
@pytest.mark.parametrize(
    ("module", "kernel", "method"),
    [
        (_lloyd, "_sweeps", {"name": "sandra", "k": 40, "sweeps": 10_000}),
        (som, "_learn", {"name": "som", "rows": 10, "cols": 10, "epochs": 200}),
    ],
)
def test_ctrl_c_ends_a_long_fit_after_the_stints_in_hand(monkeypatch, module, kernel, method, restarts):
    monkeypatch.setenv("CTC_THREADS", "2")
    field, calls, work = noise(4000, 12, 12), [], getattr(module, kernel)
    run(noise(200, 5, 5), **method | {"restarts": 1})
    ctrl_c = threading.Timer(0.01, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT])

    def counted(*args):
        calls.append(token := object())
        if calls[0] is token:
            ctrl_c.start()
        return work(*args)

    monkeypatch.setattr(module, kernel, counted)
    with pytest.raises(KeyboardInterrupt):
        run(field, **method, restarts=restarts)
    assert len(calls) <= 6  # Each run would take over 20.


def test_stints_change_nothing_in_lloyds_steps(monkeypatch):
    days = np.random.default_rng(0).standard_normal((2000, 8), np.float32)
    whole = _lloyd.lloyd(days, days[:9], 0)
    monkeypatch.setattr(_lloyd, "stints", lambda steps, _: parallel.blocks(steps, 3))
    labels, between = _lloyd.lloyd(days, days[:9], 0)
    assert (labels.tolist(), between) == (whole[0].tolist(), whole[1])
