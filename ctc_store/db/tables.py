"""The tables. Times are seconds since 1970 on the database's clock, which all machines share."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ColumnElement,
    Double,
    ForeignKey,
    FromClause,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    true,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class Now(FunctionElement[float]):
    type = Double()
    inherit_cache = True


@compiles(Now)
def _now(element: Now, compiler: SQLCompiler, **options: Any) -> str:
    if compiler.dialect.name == "sqlite":
        return "((julianday('now') - 2440587.5) * 86400.0)"
    return "date_part('epoch', clock_timestamp())"


def arrived_by(table: FromClause, as_of: float | None) -> ColumnElement[bool]:
    return true() if as_of is None else table.c.arrived_at <= as_of


def _part_of_resource(name: str) -> Column[str]:
    return Column(name, Text, ForeignKey("resources.id", ondelete="CASCADE"), primary_key=True)


metadata = MetaData()

# One row, which ties this database to one data folder.
identity = Table(
    "identity",
    metadata,
    Column("id", Text, primary_key=True),
    Column("has_folder", Boolean, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("resource", Text, nullable=False),
    Column("queue", Text, nullable=False),
    Column("status", Text, nullable=False, default="accepted"),
    Column("progress", Double, nullable=False, default=0),
    Column("stage", Text),
    Column("attempts", Integer, nullable=False, default=0),
    # Attempts that ended in a crash or a silence. One that a stopping worker hands back is not among them.
    Column("losses", Integer, nullable=False, default=0),
    # Attempts that only moved it to the training queue. They fence writes as any do, but are not shown.
    Column("moves", Integer, nullable=False, server_default="0"),
    Column("error", JSON(none_as_null=True)),
    Column("lease_until", Double),
    Column("created_at", Double, nullable=False, default=Now()),
    Column("started_at", Double),
    Column("ended_at", Double),
    Index("jobs_by_age", "created_at", "id"),
    Index("jobs_by_status", "status", "queue", "created_at"),
)

slots = Table(
    "slots",
    metadata,
    Column("id", Text, primary_key=True),
    Column("host", Text, nullable=False),
    Column("queue", Text, nullable=False),
    Column("alive_until", Double, nullable=False),
)

# Everything that has an id and a collection. A file has no job; one job may make several resources.
resources = Table(
    "resources",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text),
    Column("job", Text, ForeignKey("jobs.id"), index=True),
    Column("spec", JSON(none_as_null=True)),
    Column("result", JSON(none_as_null=True)),
    # Its file or folder on the volume. Whatever no row names here is an orphan.
    Column("location", Text, index=True),
    Column("created_at", Double, nullable=False, default=Now()),
    # It rises when days or runs are published or withdrawn, or a type is renamed. Cached answers go by it.
    Column("edition", Integer, nullable=False, default=0),
    # A classification's forecast systems, in order of preference, for showing. `updates` has their history.
    Column("systems", JSON(none_as_null=True)),
    # The `publish` key that asked for it, if one did.
    Column("publisher", Text),
    # When a file was last sent again, or lost a user. It counts as idle from then.
    Column("needed_at", Double),
    Index("resources_by_age", "kind", "created_at", "id"),
)

# A resource's job waits for its inputs, and they cannot be deleted before it.
inputs = Table(
    "inputs",
    metadata,
    _part_of_resource("resource"),
    Column("input", Text, ForeignKey("resources.id"), primary_key=True, index=True),
)

idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    Column("key", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("resource", Text, ForeignKey("resources.id", ondelete="CASCADE"), nullable=False, index=True),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("scope", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("created_at", Double, nullable=False, default=Now()),
    Column("revoked_at", Double),
    # Those to which the scope `publish` may publish.
    Column("aliases", JSON),
    Column("expires_at", Double),
)

types = Table(
    "types",
    metadata,
    _part_of_resource("classification"),
    Column("type", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("days", Integer, nullable=False),
    Column("frequency", Double, nullable=False),
    Column("character", Text),
    Column("renamed", Boolean, nullable=False, default=False),
)

# Rows are only ever added. A date's highest revision is the one in force, and a fit writes revision 0.
# An assignment keeps its own days here too, under its own id.
days = Table(
    "days",
    metadata,
    _part_of_resource("classification"),
    Column("date", Text, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("arrived_at", Double, nullable=False),
    # When the last assignment that offered it was asked for. Null for a training day.
    Column("posted_at", Double),
    Column("type", Integer),
    Column("status", Text),
    Column("distance", Double),
    Column("runner_up", Integer),
    Column("outlier", Boolean),
    Column("flags", Text, nullable=False),
    Column("reason", Text),
    Column("indices", Text),
    sqlite_with_rowid=False,
)

# Only the map in force of each date is kept. The columns are those of `records.maps.Map`.
maps = Table(
    "maps",
    metadata,
    _part_of_resource("classification"),
    Column("date", Text, primary_key=True),
    Column("status", Text, nullable=False),
    Column("posted_at", Double, nullable=False),
    Column("published", Boolean, nullable=False),
    Column("samples", Text, nullable=False),
    Column("map", LargeBinary, nullable=False),
)

# `forecast` is no foreign key, as a run outlives the request that brought it.
runs = Table(
    "runs",
    metadata,
    Column("forecast", Text, primary_key=True),
    Column("start", Text, primary_key=True),
    _part_of_resource("classification"),
    Column("system", Text, nullable=False),
    Column("first_day", Text, nullable=False),
    Column("last_day", Text, nullable=False),
    # The days from the first to the last, if all months had 31.
    Column("reach", Integer, nullable=False),
    # The most that any of its days has.
    Column("members", Integer, nullable=False),
    Column("posted_at", Double, nullable=False),
    Column("arrived_at", Double, nullable=False),
    Column("withdrawn_at", Double),
    # Whether it was asked to replace a fuller run.
    Column("forced", Boolean, nullable=False, server_default=true()),
    # The classification that typed it, if it was carried over from another.
    Column("typed_by", Text),
    # When it came to that one. Readers are told this, while `as_of` goes by `arrived_at`.
    Column("first_arrived_at", Double),
    Column("document", JSON, nullable=False),
    Index("runs_by_start", "classification", "start", "system"),
    Index("runs_by_system", "classification", "system", "start"),
    Index("runs_by_reach", "classification", "last_day"),
    Index("runs_by_length", "classification", "reach"),
)

# A run's shares alone, for what reads years of runs. Without a row here, its document is read.
packed_runs = Table(
    "packed_runs",
    metadata,
    _part_of_resource("classification"),
    Column("forecast", Text, primary_key=True),
    Column("start", Text, primary_key=True),
    Column("rows", LargeBinary, nullable=False),
)

# The final type by date in a classification whose runs were carried over, under this one's numbers.
outcomes = Table(
    "outcomes",
    metadata,
    _part_of_resource("classification"),
    Column("typed_by", Text, primary_key=True),
    Column("types", JSON, nullable=False),
)

# Each change to what a classification answers, numbered in the order of the commits.
updates = Table(
    "updates",
    metadata,
    _part_of_resource("classification"),
    Column("number", Integer, primary_key=True),
    Column("arrived_at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("first_day", Text),
    Column("last_day", Text),
    Column("facts", JSON, nullable=False),
    Index("updates_by_kind", "classification", "kind", "number"),
    sqlite_with_rowid=False,
)

# The id is the name.
aliases = Table(
    "aliases",
    metadata,
    Column("id", Text, primary_key=True),
    Column("classification", Text, ForeignKey("resources.id"), nullable=False, index=True),
    Column("created_at", Double, nullable=False, default=Now()),
    Column("updated_at", Double, nullable=False, default=Now()),
)

# What an alias has named. `classification` is no foreign key, as one that it has left may be deleted.
alias_moves = Table(
    "alias_moves",
    metadata,
    Column("alias", Text, ForeignKey("aliases.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("classification", Text, nullable=False),
    Column("arrived_at", Double, nullable=False),
    Column("forced", Boolean, nullable=False),
    # The classification's updates between these two numbers are the alias's too.
    Column("joined_after", Integer, nullable=False),
    Column("left_after", Integer),
)

# The season is `year`, or DJF and so on.
metrics = Table(
    "metrics",
    metadata,
    _part_of_resource("evaluation"),
    Column("classification", Text, ForeignKey("resources.id"), primary_key=True, index=True),
    Column("season", Text, primary_key=True),
    Column("days", Integer, nullable=False),
    Column("ev", Double),
    Column("edr", Double),
    Column("pcr", Double),
    Column("pseudo_f", Double),
    Column("wsd", Double),
    Column("silhouette", Double),
    Column("distance_ratio", Double),
)

# The rest of an evaluation. It can be large, so it is kept out of the rows that lists read.
findings = Table(
    "findings",
    metadata,
    _part_of_resource("evaluation"),
    Column("document", JSON, nullable=False),
)
