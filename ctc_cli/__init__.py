"""The `ctc` command. Each process that it starts imports this first, and so has these settings too."""

import gc
import os

# The libraries and a long catalogue are many small objects. By default, Python searches them all for cycles
# again and again as they are made.
gc.set_threshold(100_000)
# OpenBLAS starts a thread for each core, and they spin while they wait for work. The engine gives them none.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
