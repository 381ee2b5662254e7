"""What runs keep when they are carried over to a refit: when they first came, and what then occurred."""

from alembic import op
from sqlalchemy import JSON, Column, Double, ForeignKey, Text

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("runs", Column("first_arrived_at", Double))
    op.create_table(
        "outcomes",
        Column("classification", Text, ForeignKey("resources.id", ondelete="CASCADE"), primary_key=True),
        Column("typed_by", Text, primary_key=True),
        Column("types", JSON, nullable=False),
    )
