"""What the settings of every stage share."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from robcov.errors import RobcovError


class InvalidSetting(RobcovError):
    """The message starts with the name of the setting."""


class Frozen(BaseModel):
    """Hashable, so that settings can be part of a cache key. A field's docstring is its help text."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Build from a user's values, with a one-line error that names the first bad one."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            name = ".".join(str(part) for part in first["loc"]) or "settings"
            raise InvalidSetting(f"{name}: {first['msg'].removeprefix('Value error, ')}.") from None

    @property
    def files(self) -> tuple["File", ...]:
        """The user's files that these settings need, each once."""
        if isinstance(self, File):
            return (self,)
        parts = (part for _, value in self for part in (value if isinstance(value, tuple) else [value]))
        return tuple(dict.fromkeys(file for part in parts if isinstance(part, Frozen) for file in part.files))

    def replace(self, **changes: Any) -> Self:
        """A checked copy. A dict changes part of a stage: `settings.replace(tuning={"edges": 50})`."""
        values = dict(self)
        for name, change in changes.items():
            partial = isinstance(change, dict) and isinstance(values.get(name), Frozen)
            values[name] = values[name].replace(**change) if partial else change
        return self.checked(values)


class File(Frozen):
    """A user's file, known by its content. The name is a label: nothing opens it."""

    name: str
    sha256: str = Field(pattern="^[0-9a-f]{64}$")

    @classmethod
    def of(cls, name: str, content: Path | bytes) -> Self:
        if isinstance(content, bytes):
            return cls(name=name, sha256=hashlib.sha256(content).hexdigest())
        try:
            with content.open("rb") as stream:
                return cls(name=name, sha256=hashlib.file_digest(stream, "sha256").hexdigest())
        except OSError as error:
            raise RobcovError(f"Cannot read {content}: {error.strerror}. Check the path.") from None


# Where the content of each file is. Only an interface fills this, from its own user's paths or uploads,
# so settings from a stranger can never reach the disk or another visitor's data.
Files = Mapping[File, Path | bytes]
