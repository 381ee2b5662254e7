"""The one set-up of Jinja, for the reports and the server's pages."""

from jinja2 import Environment, PackageLoader, StrictUndefined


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
        "counted": lambda number, noun: f"{number:,} {noun}{'s' * (number != 1)}",
        "percent": lambda share, digits=0: f"{share:.{digits}%}",
        "words": lambda name: name.replace("_", " "),
    }
    return environment
