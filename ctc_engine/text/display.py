"""How objects show themselves at a prompt and in a notebook: briefly, and with users' text escaped."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import islice

_MOST_LETTERS = 40


def printable(text: str, most: int = _MOST_LETTERS) -> str:
    """On one line, with no control character to drive a terminal."""
    shown = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
    return shown if len(shown) <= most else f"{shown[: most - 3]}..."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(names: Iterable[str], most: int = 3) -> str:
    shown = [printable(name) for name in islice(names, most + 1)]
    return ", ".join(shown[:most] + ["..."] * (len(shown) > most))


def listed(names: Sequence[str], most: int = 6, between: str = ", ") -> str:
    """As in a sentence: "a, b and c"; or with semicolons between them, "a; b; and c"."""
    *first, last = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} others"]
    return f"{between.join(first)}{' ' if between == ', ' else between}and {last}" if first else last


def by_label(sentences: Mapping[str, Iterable[str]]) -> list[str]:
    """Each sentence once, with the labels that it holds for unless it holds for all."""
    labels: dict[str, list[str]] = {}
    for label, own in sentences.items():
        for sentence in dict.fromkeys(own):
            labels.setdefault(sentence, []).append(label)
    return [line if len(who) == len(sentences) else f"{listed(who)}: {line}" for line, who in labels.items()]


def html_table(rows: Mapping[str, object]) -> str:
    cells = (f"<tr><th>{escape(name)}</th><td>{escape(str(value))}</td></tr>" for name, value in rows.items())
    return f"<table>{''.join(cells)}</table>"
