"""Matplotlib's raster canvas, with a PNG writer that suits flat colours.

Pillow tries every filter on every row, which is meant for photographs. Our figures come out smaller
with no filter, and libdeflate packs them in a quarter of the time.
"""

from struct import pack
from typing import Any

import deflate
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cbook import open_file_cm

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_RGBA, _PER_METRE = 6, 1
_EFFORT = 2
"""Of libdeflate's 12. At 6, it takes a third longer to save 2%."""


class Canvas(FigureCanvasAgg):
    def print_png(
        self, filename_or_obj: Any, *, metadata: Any = None, pil_kwargs: Any = None, **_: Any
    ) -> None:
        if metadata or pil_kwargs:  # These are addressed to Pillow.
            super().print_png(filename_or_obj, metadata=metadata, pil_kwargs=pil_kwargs)
            return
        self.draw()
        with open_file_cm(filename_or_obj, "wb") as file:
            file.write(_png(np.asarray(self.buffer_rgba()), self.figure.dpi))


def _png(pixels: np.ndarray, dpi: float) -> bytes:
    height, width, _ = pixels.shape
    rows = np.pad(pixels.reshape(height, -1), [(0, 0), (1, 0)])  # Each starts with its filter: 0 is none.
    density = round(dpi / 0.0254)
    chunks = [
        b"IHDR" + pack(">IIBB3x", width, height, 8, _RGBA),
        b"pHYs" + pack(">IIB", density, density, _PER_METRE),
        b"IDAT" + deflate.zlib_compress(rows, _EFFORT),
        b"IEND",
    ]
    framed = (pack(">I", len(chunk) - 4) + chunk + pack(">I", deflate.crc32(chunk)) for chunk in chunks)
    return b"".join([_SIGNATURE, *framed])
