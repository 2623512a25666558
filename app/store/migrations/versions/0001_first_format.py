"""The first format."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    _record()
    _jobs()
    _derived()


def _required(kind: type[sa.types.TypeEngine[Any]], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _of_a_run(table: str, *key: str) -> list[sa.schema.SchemaItem]:
    return [
        sa.Column("run_id", _ID, autoincrement=False),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], f"fk_{table}_run_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id", *key, name=f"pk_{table}"),
    ]


def _record() -> None:
    op.create_table(
        "projects",
        *_required(sa.Text, "name"),
        *_required(sa.JSON, "patterns"),
        sa.PrimaryKeyConstraint("name", name="pk_projects"),
    )
    op.create_table(
        "runs",
        sa.Column("id", _ID, primary_key=True),
        *_required(sa.Text, "project", "suite", "machine", "sha256", "fingerprint"),
        *(sa.Column(name, sa.Text) for name in ("branch", "commit", "filename")),
        *_required(sa.BigInteger, "time", "created", "bytes"),
        *_required(sa.Boolean, "excluded", "baseline"),
        sa.UniqueConstraint("fingerprint", name="uq_runs_fingerprint"),
        sa.Index("ix_runs_time", "time", "id"),
        sa.Index("ix_runs_project", "project", "time", "id"),
        sa.Index("ix_runs_commit", "commit"),
        sqlite_autoincrement=True,
    )
    op.create_table("tags", *_of_a_run("tags", "key"), *_required(sa.Text, "key", "value"))
    op.create_table(
        "originals",
        *_of_a_run("originals"),
        *_required(sa.Text, "codec"),
        *_required(sa.LargeBinary, "data"),
    )


def _jobs() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", _ID, primary_key=True),
        *_required(sa.Text, "queue", "status"),
        *_required(sa.JSON, "request"),
        *_required(sa.BigInteger, "created"),
        *(sa.Column(name, sa.BigInteger) for name in ("started", "finished", "expires")),
        *(sa.Column(name, sa.Text) for name in ("error", "worker")),
        sa.Column("progress", sa.JSON),
        sa.Column(
            "run_id", _ID, sa.ForeignKey("runs.id", name="fk_jobs_run_id", ondelete="SET NULL")
        ),
        sa.Index("ix_jobs_status", "status"),
        sa.Index("ix_jobs_run_id", "run_id"),
        sqlite_autoincrement=True,
    )


def _derived() -> None:
    op.create_table(
        "descriptions",
        *_of_a_run("descriptions"),
        *_required(sa.Text, "stamp", "format"),
        *_required(sa.Integer, "rows"),
        *_required(sa.JSON, "warnings", "details"),
    )
    op.create_table(
        "tracks",
        *_required(sa.Text, "key", "project", "suite", "machine", "settings"),
        sa.PrimaryKeyConstraint("key", name="pk_tracks"),
        sa.Index("ix_tracks_project", "project", "machine"),
    )
    op.create_table(
        "parts",
        *_of_a_run("parts", "number"),
        *_required(sa.Integer, "number", "rows"),
        *_required(sa.BigInteger, "time"),
        *_required(sa.Text, "track", "columns"),
        *(sa.Column(name, sa.Text) for name in ("source", "trials")),
        sa.ForeignKeyConstraint(["track"], ["tracks.key"], "fk_parts_track"),
        sa.Index("ix_parts_track", "track", "time", "run_id", "number"),
    )
    op.create_table(
        "summaries",
        sa.Column("run_id", _ID, autoincrement=False),
        *_required(sa.Integer, "part", "position"),
        *_required(sa.BigInteger, "benchmark_crc"),
        *_required(sa.Text, "cells"),
        sa.PrimaryKeyConstraint("run_id", "part", "position", name="pk_summaries"),
        sa.Index("ix_summaries_benchmark", "run_id", "benchmark_crc"),
    )
