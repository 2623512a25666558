"""What routes take from the query string and from the application."""

from inspect import Parameter, Signature
from typing import Annotated, Any

from fastapi import Depends, Query, Request

from app.settings import Settings
from app.tables.options import TableOptions
from parsers import InputError
from parsers.errors import quoted

# Any route takes these: the read token, and what clients add to get past a cache.
_EVERYWHERE = ("token", "_")


async def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


async def _table_options(**given: Any) -> TableOptions:
    return TableOptions(**given)


# FastAPI takes a model as the query only where it is the whole query, so the fields are spelled
# out for it.
_table_options.__signature__ = Signature(  # type: ignore[attr-defined]
    [
        Parameter(
            name,
            Parameter.KEYWORD_ONLY,
            default=Query(field.default, description=field.description),
            annotation=field.annotation,
        )
        for name, field in TableOptions.model_fields.items()
    ]
)

CurrentSettings = Annotated[Settings, Depends(_settings)]
Options = Annotated[TableOptions, Depends(_table_options)]


async def refuse_unknown_parameters(request: Request) -> None:
    """A misspelt or overridden option would otherwise give a plausible table, but the wrong one."""
    query = request.query_params
    if not query:
        return
    operation = request.app.openapi()["paths"][request.scope["route"].path_format]
    declared = operation[request.method.lower()].get("parameters", [])
    known = {each["name"]: each["schema"] for each in declared if each["in"] == "query"}
    for name in query:
        if name not in known and name not in _EVERYWHERE:
            raise InputError(
                f"there is no parameter {quoted(name)}; this route takes "
                f"{', '.join(known) or 'none'}"
            )
        if name in known and len(set(query.getlist(name))) > 1 and not _is_list(known[name]):
            raise InputError(f"{name} is given more than once, but takes one value")


def _is_list(schema: dict[str, Any]) -> bool:
    return any(each.get("type") == "array" for each in (schema, *schema.get("anyOf", ())))
