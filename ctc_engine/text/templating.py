"""The one set-up of Jinja, for the reports and the server's pages."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ctc_engine.text import places
from ctc_engine.text.display import counted


def templates_of(package: str) -> Environment:
    """Those in the package's `templates` folder. All that they are given is escaped."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": counted,
        "extent": str,
        "latitudes": places.latitudes,
        "longitudes": places.longitudes,
        "percent": lambda share, digits=0: f"{share:.{digits}%}",
        "prose": _prose,
        "words": lambda name: name.replace("_", " "),
    }
    return environment


def _prose(message: str) -> Markup:
    """A note or an error, with what it puts between backticks set as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(message))))
