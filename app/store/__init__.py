"""Kept runs, on SQLite or PostgreSQL. Every query is a plain, blocking function of a `Store`.

A run's original bytes and its metadata are the record. All else is derived from them.

| Module | Gives |
|---|---|
| `runs` | A run's metadata, description, original bytes and report; lists of runs |
| `parts` | The runs of one series: earlier ones, the latest, the last N |
| `summaries` | Their summary rows, as one table or in pieces |
| `history` | Those rows for a run filter, with the table options applied |
| `projects` | Each project's suites, machines, branches and patterns |
| `saving` | Adding, correcting and deleting a run |
"""
