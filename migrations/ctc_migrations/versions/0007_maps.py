"""The maps of published days. Days that were published before have none."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, ForeignKey, LargeBinary, Text

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "maps",
        Column("classification", Text, ForeignKey("resources.id", ondelete="CASCADE"), primary_key=True),
        Column("date", Text, primary_key=True),
        Column("status", Text, nullable=False),
        Column("posted_at", Double, nullable=False),
        Column("published", Boolean, nullable=False),
        Column("samples", Text, nullable=False),
        Column("map", LargeBinary, nullable=False),
    )
