"""Let a run be withdrawn, and note whether it may replace a fuller one."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, true

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("runs", Column("withdrawn_at", Double))
    # Every run until now replaced whatever came before it.
    op.add_column("runs", Column("forced", Boolean, nullable=False, server_default=true()))
