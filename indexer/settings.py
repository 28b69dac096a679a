"""Where data lives and which engine serves it."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import platformdirs


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field has a variable of its own: `es_url` is WORTHWALK_ES_URL."""

    name: str = "places"
    home: Path = field(default_factory=lambda: platformdirs.user_data_path("worthwalk"))
    es_url: str | None = field(default=None, repr=False)
    es_api_key: str | None = field(default=None, repr=False)
    es_user: str | None = None
    es_password: str | None = field(default=None, repr=False)
    es_ca_file: Path | None = None

    @classmethod
    def from_environment(cls, **overrides: Any) -> Self:
        """Settings from WORTHWALK_* variables. Overrides other than None win."""
        values: dict[str, Any] = {
            each.name: os.environ[variable]
            for each in fields(cls)
            if os.environ.get(variable := f"WORTHWALK_{each.name.upper()}")
        }
        values |= {name: value for name, value in overrides.items() if value is not None}
        for name in values.keys() & {"home", "es_ca_file"}:
            values[name] = Path(values[name]).expanduser().absolute()
        return cls(**values)
