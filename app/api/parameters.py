"""What routes take from the query string and from the application."""

from collections.abc import Awaitable, Callable
from functools import partial
from inspect import Parameter, Signature
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Query, Request
from pydantic import BaseModel, BeforeValidator

from app.settings import Settings
from app.tables.options import TableOptions
from parsers import InputError
from parsers.errors import quoted

Model = TypeVar("Model", bound=BaseModel)

# Any route takes these: the read token, and what clients add to get past a cache.
_EVERYWHERE = ("token", "_")


async def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


def from_query(model: type[Model], *may_be_blank: str) -> Callable[..., Awaitable[Model]]:
    """A dependency that has one query parameter for each field of `model`.

    FastAPI takes a model as the query only where it is the whole query. A blank value, as from an
    unset variable, is the default, except in the fields that `may_be_blank`.
    """

    async def build(**given: Any) -> Model:
        return model(**given)

    parameters = []
    for name, field in model.model_fields.items():
        query = Query(field.default, description=field.description)
        query.metadata += field.metadata
        if name not in may_be_blank:
            query.metadata.append(BeforeValidator(partial(_unless_blank, field.default)))
        parameters.append(
            Parameter(name, Parameter.KEYWORD_ONLY, default=query, annotation=field.annotation)
        )
    build.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return build


def _unless_blank(default: object, given: object) -> object:
    return default if given == "" else given


CurrentSettings = Annotated[Settings, Depends(_settings)]
Options = Annotated[TableOptions, Depends(from_query(TableOptions))]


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
