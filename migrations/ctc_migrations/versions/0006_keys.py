"""Keys that only publish or that expire, and uploads that may expire."""

from alembic import op
from sqlalchemy import JSON, Column, Double, Text

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("api_keys", Column("aliases", JSON))
    op.add_column("api_keys", Column("expires_at", Double))
    op.add_column("resources", Column("publisher", Text))
    op.add_column("resources", Column("needed_at", Double))
