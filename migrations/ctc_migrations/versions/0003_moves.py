"""Count the attempts that only moved a job to the training queue."""

from alembic import op
from sqlalchemy import Column, Integer

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("jobs", Column("moves", Integer, nullable=False, server_default="0"))
