"""How a study of trends or models tells its findings."""

from html import escape

from ctc_engine.specs.projection import Projection
from ctc_engine.specs.trends import Trends
from ctc_engine.text.display import printable


class Told:
    """At a prompt and in a notebook, a result shows its findings."""

    result: Trends | Projection

    @property
    def findings(self) -> list[str]:
        return self.result.findings

    def __repr__(self) -> str:
        return "\n".join(f"- {printable(sentence, 1000)}" for sentence in self.findings)

    def _repr_html_(self) -> str:
        return f"<ul>{''.join(f'<li>{escape(sentence)}</li>' for sentence in self.findings)}</ul>"
