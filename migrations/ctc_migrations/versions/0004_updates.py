"""Log each classification's changes and each alias's moves, and let a run serve several classifications."""

import time

from alembic import op
from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    insert,
    select,
    text,
    true,
)

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("resources", Column("systems", JSON(none_as_null=True)))
    _rebuild_runs()
    op.create_table(
        "updates",
        Column("classification", Text, ForeignKey("resources.id", ondelete="CASCADE"), primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("arrived_at", Double, nullable=False),
        Column("kind", Text, nullable=False),
        Column("first_day", Text),
        Column("last_day", Text),
        Column("facts", JSON, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("updates_by_kind", "updates", ["classification", "kind", "number"])
    op.create_table(
        "alias_moves",
        Column("alias", Text, ForeignKey("aliases.id", ondelete="CASCADE"), primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("classification", Text, nullable=False),
        Column("arrived_at", Double, nullable=False),
        Column("forced", Boolean, nullable=False),
        Column("joined_after", Integer, nullable=False),
        Column("left_after", Integer),
    )
    op.execute(
        text("INSERT INTO alias_moves SELECT id, 1, classification, updated_at, false, 0, NULL FROM aliases")
    )
    # A feed begins with all that its classification holds by now.
    op.execute(
        text(
            "INSERT INTO updates SELECT id, 1, :now, 'fit', NULL, NULL, '{}' FROM resources "
            "WHERE kind = 'classification' AND id IN (SELECT classification FROM types)"
        ).bindparams(now=_now())
    )


def _now() -> float:
    clock = {"postgresql": "SELECT date_part('epoch', clock_timestamp())"}.get(op.get_bind().dialect.name)
    return round(op.get_bind().scalar(text(clock)) if clock else time.time(), 3)


def _rebuild_runs() -> None:
    """Its key grows. The document goes last, as SQLite reads through it to reach any later column."""
    connection = op.get_bind()
    old = Table("runs", MetaData(), autoload_with=connection)
    new = op.create_table(
        "issued_runs",
        Column("forecast", Text, primary_key=True),
        Column("start", Text, primary_key=True),
        Column("classification", Text, ForeignKey("resources.id", ondelete="CASCADE"), primary_key=True),
        Column("system", Text, nullable=False),
        Column("first_day", Text, nullable=False),
        Column("last_day", Text, nullable=False),
        Column("reach", Integer, nullable=False),
        Column("members", Integer, nullable=False),
        Column("posted_at", Double, nullable=False),
        Column("arrived_at", Double, nullable=False),
        Column("withdrawn_at", Double),
        Column("forced", Boolean, nullable=False, server_default=true()),
        Column("typed_by", Text),
        Column("document", JSON, nullable=False),
    )
    for forecast, start in connection.execute(select(old.c.forecast, old.c.start)).all():
        run = connection.execute(select(old).where(old.c.forecast == forecast, old.c.start == start)).one()
        members = max(day["members"] for day in run.document["days"])
        reach = _rank(run.last_day) - _rank(run.first_day)
        connection.execute(insert(new), run._asdict() | {"members": members, "reach": reach})
    op.drop_table("runs")
    op.rename_table("issued_runs", "runs")
    op.create_index("runs_by_start", "runs", ["classification", "start", "system"])
    op.create_index("runs_by_system", "runs", ["classification", "system", "start"])
    op.create_index("runs_by_reach", "runs", ["classification", "last_day"])
    op.create_index("runs_by_length", "runs", ["classification", "reach"])


def _rank(date: str) -> int:
    year, month, day = map(int, date.split("-"))
    return (12 * year + month) * 31 + day
