"""Keep each run's shares apart from its members. Earlier runs are packed when the next one arrives."""

from alembic import op
from sqlalchemy import Column, ForeignKey, LargeBinary, Text

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "packed_runs",
        Column("classification", Text, ForeignKey("resources.id", ondelete="CASCADE"), primary_key=True),
        Column("forecast", Text, primary_key=True),
        Column("start", Text, primary_key=True),
        Column("rows", LargeBinary, nullable=False),
    )
