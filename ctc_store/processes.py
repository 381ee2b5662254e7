"""Child processes that start clean and do not outlive their parent."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import Any

_PR_SET_PDEATHSIG = 1


def spawn(target: Callable[..., None], *arguments: Any) -> BaseProcess:
    """Spawn, never fork: a fork hangs or dies once its parent has used OpenMP.

    On Linux the child dies with the thread that calls this.
    """
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(target, *arguments))
    process.start()
    return process


def follow_parent() -> None:
    """Leave it to the parent to end this process, and on Linux die with it."""
    # Ctrl-C reaches the whole process group, and the parent stops its children in order.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        # Unlike a watching thread, this works while compiled code holds the interpreter's lock.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _run(target: Callable[..., None], *arguments: Any) -> None:
    follow_parent()
    threading.Thread(target=_exit_after_parent, daemon=True).start()
    target(*arguments)


def _exit_after_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
