import _thread
import time

import pytest

from ctc_engine import threads
from tests.servers import eventually


def test_a_ctrl_c_that_wakes_no_wait_still_ends_the_work():
    given, ended = [], []

    def items():
        yield "only"
        given.append("all")

    def stall(item):
        eventually(lambda: given)
        time.sleep(0.05)
        _thread.interrupt_main()  # It leaves the main thread asleep, as a signal just before a wait does.
        eventually(threads.is_abandoned)
        ended.append(item)

    with pytest.raises(KeyboardInterrupt):
        list(threads.ahead(stall, items(), 2))
    assert ended == ["only"]
