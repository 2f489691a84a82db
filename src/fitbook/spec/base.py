"""What every table of a spec has in common."""

import datetime
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from fitbook.words import plain_number


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, defer_build=True, allow_inf_nan=False
    )

    def as_given(self, exclude: Any = None) -> dict[str, Any]:
        """The keys that were set. Setting one to its default can still change what is done."""
        return self.model_dump(mode="json", exclude_unset=True, exclude=exclude)


def setting(default: Any, description: str, **bounds: Any) -> Any:
    """Declare a key. Validation, `fitbook list`, the JSON Schema and the docs all read this."""
    return Field(default, description=description, **bounds)


def expecting(choices: str) -> WrapValidator:
    """One message for a key that takes several forms, in place of one for each form."""

    def check(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise ValueError(f"should be {choices}") from None

    return WrapValidator(check)


def _as_text(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return plain_number(value)
    return value.isoformat() if isinstance(value, datetime.date) else value


# Text that TOML lets one write without quotes: positive = 1, date = 2027-01-02.
Label = Annotated[str, BeforeValidator(_as_text, json_schema_input_type=str | float | bool)]
