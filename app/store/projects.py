"""Projects: what their runs have in common, and their own name patterns."""

from collections.abc import Sequence

from pydantic import BaseModel
from sqlalchemy import Connection, func, select, update

from app.store.database import Store
from app.store.dialects import insert_if_new
from app.store.schema import projects, runs
from parsers.names.patterns import Patterns


class Project(BaseModel):
    """Suites, machines and branches come in order of their latest run, newest first."""

    name: str
    patterns: list[str] = []
    runs: int = 0
    suites: list[str] = []
    machines: list[str] = []
    branches: list[str] = []


def list_projects(store: Store, only: str | None = None) -> list[Project]:
    """Those that have a run or a pattern, by name."""
    kinds = runs.c["project", "suite", "machine", "branch"]
    groups = select(func.count(), *kinds).group_by(*kinds).order_by(func.max(runs.c.time).desc())
    saved = select(projects)
    if only is not None:
        groups, saved = groups.where(runs.c.project == only), saved.filter_by(name=only)
    with store.reading() as connection:
        found = {n: Project(name=n, patterns=p) for n, p in connection.execute(saved) if p}
        for count, *kind in connection.execute(groups):
            name, suite, machine, branch = kind
            project = found.setdefault(name, Project(name=name))
            project.runs += count
            project.suites.append(suite)
            project.machines.append(machine)
            project.branches += [branch] if branch else []
    for project in found.values():
        for names in (project.suites, project.machines, project.branches):
            names[:] = dict.fromkeys(names)
    return [found[name] for name in sorted(found)]


def saved_patterns(store: Store, project: str) -> list[str]:
    with store.reading() as connection:
        return connection.scalar(select(projects.c.patterns).filter_by(name=project)) or []


def held_patterns(connection: Connection, project: str) -> list[str]:
    """The project's patterns, which nobody can change until this transaction ends."""
    connection.execute(insert_if_new(connection, projects), {"name": project, "patterns": []})
    query = select(projects.c.patterns).filter_by(name=project).with_for_update(read=True)
    patterns: list[str] = connection.execute(query).scalar_one()
    return patterns


def save_patterns(store: Store, project: str, patterns: Sequence[str]) -> None:
    """Replace the patterns. The project's history follows once `refresh` has run."""
    Patterns(patterns, store.limits)
    with store.writing() as connection:
        connection.execute(insert_if_new(connection, projects), {"name": project, "patterns": []})
        connection.execute(update(projects).filter_by(name=project).values(patterns=list(patterns)))
