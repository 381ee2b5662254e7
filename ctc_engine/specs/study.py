"""A study: several methods on the same prepared days, evaluated together."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import ConfigDict, Field, ValidationError, model_validator

from ctc_engine.specs.base import Spec, describe
from ctc_engine.specs.classification import ClassificationSpec, Pca, Preprocessing, Regimes, Seed, Selection
from ctc_engine.specs.evaluation import StabilitySpec
from ctc_engine.specs.methods import METHODS, Method
from ctc_engine.specs.presets import PRESETS

MAX_MEMBERS = 50

Counts = int | Annotated[list[int], Field(min_length=1, max_length=MAX_MEMBERS)]
_ALWAYS_STORED = {"name", "k", "rows", "cols", "lattices", "label", "pca", "keep_runs", "stability"}
"""The fields that a method has in every stored spec, from the first release on. Add none."""


class StudyMethod(Spec):
    """A method with any of its own parameters. A list of sizes gives a classification for each."""

    model_config = ConfigDict(extra="allow")

    name: str = Field(json_schema_extra={"enum": list(METHODS)})
    k: Counts | None = None
    rows: Counts | None = None
    cols: Counts | None = None
    lattices: list[tuple[int, int]] | None = Field(
        None, min_length=1, max_length=MAX_MEMBERS, description="Pairs of rows and cols, in place of those."
    )
    label: str | None = Field(
        None, min_length=1, max_length=60, description="Its name in tables and figures."
    )
    pca: Pca | Literal["none"] | None = Field(
        None,
        description="In place of the study's `preprocessing.pca`, which holds if this is left out. "
        "Null or `none` gives the method whole maps, and is stored as `none`. "
        "In a stored spec, which spells out every field, null stands for one that was left out.",
    )
    keep_runs: bool = Field(False, description="Give each restart's EV, EDR and PCR, with mean and spread.")
    stability: bool = Field(True, description="Whether the study's `stability` applies to it.")

    @model_validator(mode="before")
    @classmethod
    def _as_stored(cls, given: Any) -> Any:
        """A stored spec is validated again, so a caller's null must differ there from the default's."""
        if isinstance(given, Method):
            return given.model_dump(mode="json", exclude_unset=True) | {"name": given.name}
        if isinstance(given, dict) and given.get("pca", "") is None and not given.keys() >= _ALWAYS_STORED:
            return given | {"pca": "none"}
        return given

    @model_validator(mode="after")
    def _one_lattice(self) -> Self:
        if self.lattices and (self.rows or self.cols):
            raise ValueError("give lattices, or rows and cols, but not both")
        return self

    def variants(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each size's label and method."""
        lattices = self.lattices or list(product(_listed(self.rows), _listed(self.cols)))
        for (rows, cols), k in product(lattices, _listed(self.k)):
            sizes = {
                name: size for name, size in {"k": k, "rows": rows, "cols": cols}.items() if size is not None
            }
            words = [self.label or self.name]
            words += [f"{rows}x{cols}"] if rows and (len(lattices) > 1 or not self.label) else []
            words += [f"k={k}"] if k and (isinstance(self.k, list) or not self.label) else []
            yield " ".join(words), {"name": self.name, **sizes, **(self.model_extra or {})}


class Member(NamedTuple):
    label: str
    spec: ClassificationSpec
    keep_runs: bool
    stability: bool
    k_range: str | None
    """The name of the range of k to which it belongs, if that holds three or more."""


class StudySpec(Spec):
    preset: Literal["method_comparison", "kmeans_vs_som"] | None = None
    methods: list[StudyMethod] | None = Field(None, min_length=1, max_length=MAX_MEMBERS)
    selection: Selection = Selection()
    preprocessing: Preprocessing = Preprocessing()
    seed: Seed = 0
    stability: StabilitySpec | None = None
    regimes: Regimes | None = None

    @model_validator(mode="before")
    @classmethod
    def _preset_defaults(cls, given: Any) -> Any:
        """A preset sets what the caller does not."""
        if not isinstance(given, dict) or not (preset := PRESETS.get(str(given.get("preset")))):
            return given
        own = given.get("preprocessing", {})
        own = own.model_dump(exclude_unset=True) if isinstance(own, Preprocessing) else own
        preprocessing = preset["preprocessing"] | own if isinstance(own, dict) else own
        return {"stability": preset["stability"], **given, "preprocessing": preprocessing}

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if (self.preset is None) == (self.methods is None):
            raise ValueError("give either preset or methods")
        if any(member.spec.method.file for member in self.members()):
            raise ValueError(
                "import a catalogue or patterns as a classification, then evaluate it beside the others"
            )
        return self

    def members(self) -> list[Member]:
        """The classifications to make, under distinct labels."""
        members: dict[str, Member] = {}
        entries = self.methods or list(map(StudyMethod.model_validate, PRESETS[str(self.preset)]["methods"]))
        ranges: dict[tuple[int, str], str] = {}
        for place, entry in enumerate(entries, 1):
            for label, method in entry.variants():
                family, k_range = label.replace(f" k={method.get('k')}", ""), None
                if len(_listed(entry.k)) > 2:
                    k_range = ranges.setdefault(
                        (place, family), f"{family} ({place})" if family in ranges.values() else family
                    )
                if len(members) == MAX_MEMBERS:
                    raise ValueError(f"a study holds at most {MAX_MEMBERS} classifications; split it")
                while label in members:
                    label += f" ({len(members) + 1})"
                pca = None if entry.pca == "none" else entry.pca or self.preprocessing.pca
                spec = self._spec(label, method, pca)
                members[label] = Member(label, spec, entry.keep_runs, entry.stability, k_range)
        return list(members.values())

    def _spec(self, label: str, method: dict[str, Any], pca: Pca | None) -> ClassificationSpec:
        preprocessing = self.preprocessing.model_copy(update={"pca": pca})
        shared = {
            "selection": self.selection,
            "preprocessing": preprocessing,
            "seed": self.seed,
            "regimes": self.regimes,
        }
        try:
            return ClassificationSpec.model_validate({"method": method, **shared})
        except ValidationError as error:
            faults = " ".join(describe(fault["loc"][2:], fault) for fault in error.errors())
            raise ValueError(f"{label}: {faults.removesuffix('.')}") from None


def _listed(sizes: Counts | None) -> list[Any]:
    return list(dict.fromkeys(sizes)) if isinstance(sizes, list) else [sizes]
