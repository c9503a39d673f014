"""What all stored records share: each field is written once, and read back as it was written."""

from collections.abc import Callable, Collection, Mapping
from enum import StrEnum
from typing import Any, ClassVar, Self, cast

from pydantic import ConfigDict, Field, ValidationInfo, model_validator

from workbench.documents import Record

# Of all kinds of result, since they share records. `upgrades` has a step from each earlier version.
SCHEMA_VERSION = 2
# The validation context of a record that is read from the database.
LOADING = "loading"

Fields = dict[str, Any]


def derived(rule: Callable[[Fields], Any]) -> Any:
    """A field that is worked out from those above it when the record is made, and then stored like any other."""
    return Field(default_factory=rule)


class Stored(Record):
    """A result, or a part of one. Defaults serve the code that makes it: a stored body must have every field."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    @model_validator(mode="after")
    def _has_every_field(self, info: ValidationInfo) -> Self:
        if info.context == LOADING and (missing := self.__dict__.keys() - self.model_fields_set):
            raise ValueError(f"it lacks {', '.join(sorted(missing))}")
        return self

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A derived field follows a change to what it is derived from, and otherwise stays as it was."""
        changes = dict(update or {})
        for name, field in type(self).model_fields.items():
            if field.default_factory and name not in changes and field.default_factory_takes_validated_data:
                rule = cast(Callable[[Fields], Any], field.default_factory)
                if (value := rule(self.__dict__ | changes)) != rule(self.__dict__):
                    changes[name] = value
        return super().model_copy(update=changes, deep=deep)


class OpenEnum(StrEnum):
    """Says how a result came about, and is no verdict. A value that has since been dropped is read as it stands."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, str):
            return None
        dropped = str.__new__(cls, value)
        dropped._name_, dropped._value_ = value.upper(), value
        return dropped


class ResultKind(StrEnum):
    GRAPH = "graph"
    MEMO = "memo"
    ANSWER = "answer"
    CROSS_CHECK = "cross_check"
    CHECKLIST = "checklist"
    OWN_FINDING = "own_finding"


class Keepable(Stored):
    """A whole result."""

    result_kind: ClassVar[ResultKind]

    schema_version: int = SCHEMA_VERSION
    id: str = ""
    """Empty until it is kept."""

    @property
    def cited_ids(self) -> Collection[str]:
        """Every document version whose words the result may hold."""
        raise NotImplementedError

    @property
    def why_not_run(self) -> str | None:
        """None when the check ran, whatever it found."""
        return None
