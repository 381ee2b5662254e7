"""The way into a drawing process. The API holds `draw` by name, and loads nothing that it needs."""

import traceback

from ctc_engine.errors import InputError
from ctc_engine.specs.evaluation import Evaluation
from ctc_store.drawings import Drawing
from worker.processes import follow_parent


def draw(drawing: Drawing, evaluation: Evaluation | None) -> bytes:
    follow_parent()
    try:
        from worker.rendering import content

        return content(drawing, evaluation)
    except InputError:
        raise
    except Exception:
        # As text, since receiving a library's own exception would import that library into the API.
        raise ChildProcessError(traceback.format_exc()) from None
