"""The way into a drawing process. The API holds these functions by name, and loads nothing that they need."""

import gc
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from ctc_engine.errors import InputError
from ctc_engine.specs.evaluation import Evaluation
from ctc_store.drawings import Drawing


def warm_up() -> None:
    with _apart():
        from ctc_worker import rendering

        rendering.warm_up()
        gc.freeze()  # Later collections then look only at what drawings have made.


def draw(drawing: Drawing, evaluation: Evaluation | None) -> bytes:
    with _apart():
        from ctc_worker import rendering

        return rendering.content(drawing, evaluation)


@contextmanager
def _apart() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:
        # As text, since receiving a library's own exception would import that library into the API.
        raise ChildProcessError(traceback.format_exc()) from None
