"""The options of a comparison or a gate as flags."""

import argparse
from typing import Any, TypeVar

from pydantic import ValidationError

from app.analysis.options import GateOptions
from parsers import InputError

Options = TypeVar("Options", bound=GateOptions)

_BEHAVIOURS: dict[str, dict[str, Any]] = {
    "better": {"choices": ("higher", "lower")},
    "allow_missing": {"action": "store_true"},
    "base_where": {"action": "append", "metavar": "CONDITION"},
    "new_where": {"action": "append", "metavar": "CONDITION"},
    "base_branch": {"metavar": "BRANCH"},
    "window": {"type": int, "metavar": "N"},
}


def add_judging_flags(group: "argparse._ArgumentGroup", model: type[GateOptions]) -> None:
    for name, field in model.model_fields.items():
        text = f"{field.description} Default: {field.default}." if field.default else None
        group.add_argument(
            f"--{name.replace('_', '-')}",
            default=None,
            help=(text or field.description or "").replace("%", "%%"),
            **_BEHAVIOURS.get(name, {}),
        )


def judging_options(arguments: argparse.Namespace, model: type[Options]) -> Options:
    """`model_fields_set` tells which options were chosen. A bad one is refused now."""
    given = {name: getattr(arguments, name) for name in model.model_fields}
    try:
        options = model(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        faults = (f"{each['loc'][0]}: {each['msg']}" for each in error.errors())
        raise InputError("; ".join(faults)) from None
    options.fraction()
    return options
