"""Every `BENCHTABLE_*` variable. docs/settings.md describes them."""

from dataclasses import fields

from platformdirs import user_data_path
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from parsers import Limits

_PREFIX = "BENCHTABLE_"


class SettingsError(ValueError):
    """A setting cannot be used."""


def _default_database() -> SecretStr:
    return SecretStr(f"sqlite:///{user_data_path('benchtable', appauthor=False) / 'benchtable.db'}")


class Settings(BaseSettings):
    """Read from the environment, where an empty variable counts as unset."""

    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    database_url: SecretStr = Field(default_factory=_default_database)
    database_wait_seconds: PositiveFloat = 60

    max_input_bytes: PositiveInt = Limits.max_input_bytes
    max_rows: PositiveInt = Limits.max_rows
    max_columns: PositiveInt = Limits.max_columns
    max_cells: PositiveInt = Limits.max_cells
    # Deeper, and reading a value would exhaust Python's own stack.
    max_nesting: int = Field(default=Limits.max_nesting, ge=4, le=200)
    match_seconds: PositiveFloat = Limits.match_seconds
    match_seconds_per_name: float = Field(default=Limits.match_seconds_per_name, ge=0)

    max_request_bytes: PositiveInt = 2**30
    large_input_bytes: PositiveInt = 2**21
    large_conversions: PositiveInt = 1
    small_conversions: PositiveInt = 8

    @property
    def limits(self) -> Limits:
        return Limits(**{field.name: getattr(self, field.name) for field in fields(Limits)})


def load_settings() -> Settings:
    """The settings in force, or an error that names the variable at fault but not its value."""
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"{_PREFIX}{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise SettingsError("; ".join(faults)) from None
