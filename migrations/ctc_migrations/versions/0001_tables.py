"""Create the tables."""

import secrets

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Index, Integer, Text

revision = "0001"
down_revision = None


def _part_of_resource(name: str) -> Column[str]:
    return Column(name, Text, ForeignKey("resources.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    identity = op.create_table(
        "identity",
        Column("id", Text, primary_key=True),
        Column("has_folder", Boolean, nullable=False),
    )
    op.bulk_insert(identity, [{"id": secrets.token_hex(16), "has_folder": False}])
    op.create_table(
        "jobs",
        Column("id", Text, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("resource", Text, nullable=False),
        Column("queue", Text, nullable=False),
        Column("status", Text, nullable=False),
        Column("progress", Double, nullable=False),
        Column("stage", Text),
        Column("attempts", Integer, nullable=False),
        Column("losses", Integer, nullable=False),
        Column("error", JSON),
        Column("lease_until", Double),
        Column("created_at", Double, nullable=False),
        Column("started_at", Double),
        Column("ended_at", Double),
        Index("jobs_by_age", "created_at", "id"),
        Index("jobs_by_status", "status", "queue", "created_at"),
    )
    op.create_table(
        "slots",
        Column("id", Text, primary_key=True),
        Column("host", Text, nullable=False),
        Column("queue", Text, nullable=False),
        Column("alive_until", Double, nullable=False),
    )
    op.create_table(
        "resources",
        Column("id", Text, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("name", Text),
        Column("job", Text, ForeignKey("jobs.id"), index=True),
        Column("spec", JSON),
        Column("result", JSON),
        Column("location", Text, index=True),
        Column("created_at", Double, nullable=False),
        Column("edition", Integer, nullable=False),
        Index("resources_by_age", "kind", "created_at", "id"),
    )
    op.create_table(
        "inputs",
        _part_of_resource("resource"),
        Column("input", Text, ForeignKey("resources.id"), primary_key=True, index=True),
    )
    op.create_table(
        "idempotency_keys",
        Column("key", Text, primary_key=True),
        Column("fingerprint", Text, nullable=False),
        Column("resource", Text, ForeignKey("resources.id", ondelete="CASCADE"), nullable=False, index=True),
    )
    op.create_table(
        "api_keys",
        Column("id", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("scope", Text, nullable=False),
        Column("digest", Text, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("revoked_at", Double),
    )
    op.create_table(
        "types",
        _part_of_resource("classification"),
        Column("type", Integer, primary_key=True),
        Column("name", Text, nullable=False),
        Column("days", Integer, nullable=False),
        Column("frequency", Double, nullable=False),
        Column("character", Text),
        Column("renamed", Boolean, nullable=False),
    )
    op.create_table(
        "days",
        _part_of_resource("classification"),
        Column("date", Text, primary_key=True),
        Column("revision", Integer, primary_key=True),
        Column("arrived_at", Double, nullable=False),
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
    op.create_table(
        "runs",
        Column("forecast", Text, primary_key=True),
        Column("start", Text, primary_key=True),
        Column("classification", Text, ForeignKey("resources.id", ondelete="CASCADE"), nullable=False),
        Column("system", Text, nullable=False),
        Column("first_day", Text, nullable=False),
        Column("last_day", Text, nullable=False),
        Column("posted_at", Double, nullable=False),
        Column("arrived_at", Double, nullable=False),
        Column("document", JSON, nullable=False),
        Index("runs_by_start", "classification", "start", "system"),
        Index("runs_by_reach", "classification", "last_day"),
    )
    op.create_table(
        "aliases",
        Column("id", Text, primary_key=True),
        Column("classification", Text, ForeignKey("resources.id"), nullable=False, index=True),
        Column("created_at", Double, nullable=False),
        Column("updated_at", Double, nullable=False),
    )
    op.create_table(
        "metrics",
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
    op.create_table("findings", _part_of_resource("evaluation"), Column("document", JSON, nullable=False))
