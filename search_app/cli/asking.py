"""Commands that ask a data set something, with options derived from the request's model."""

import functools
from collections.abc import Iterator
from typing import Any

import click

from search_app.cli.options import Command, json_option, settings_options
from search_app.cli.progress import show_progress

_TYPES = {"number": float, "integer": int}
_OTHER_SPELLINGS = {"radius_m": ["--radius"], "tags": ["--tag"], "wishes": ["--wish"]}


class QueryCommand(click.Command):
    """Has an option for each field of `model` ("module:Class") that it does not declare itself."""

    def __init__(self, *, model: str, **attributes: Any) -> None:
        super().__init__(**attributes)
        self.model, self._has_fields = model, False

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        # Derived this late so that `worthwalk --help` need not load pydantic.
        if not self._has_fields:
            declared = {each.name for each in self.params}
            self.params[:0] = [each for each in _options(self.model) if each.name not in declared]
            self._has_fields = True
        return super().get_params(ctx)


def _options(model_name: str) -> Iterator[click.Option]:
    from pkgutil import resolve_name

    from search_app.parameters import parameters_of

    model = resolve_name(model_name)
    for name, schema in parameters_of(model).items():
        one = schema.get("items", schema)
        traits = {"default": schema["default"]} if "default" in schema else {}
        if one["type"] == "boolean":
            traits["is_flag"] = True
        elif "enum" in one:
            # The model checks the choice, as it knows other spellings and refuses in one line.
            traits |= {"type": str.lower, "metavar": "|".join(one["enum"]).replace(" ", "-")}
        else:
            traits["type"] = _TYPES.get(one["type"], str)
        yield click.Option(
            [f"--{name.replace('_', '-')}", *_OTHER_SPELLINGS.get(name, ()), name],
            multiple=schema["type"] == "array",
            required=model.model_fields[name].is_required(),
            help=schema.get("description", "") + " May be repeated." * ("items" in schema),
            **traits,
        )


def pass_worthwalk(command: Command) -> Command:
    """Add --json and the settings, and pass the data set first. It connects on first use."""

    @json_option
    @settings_options
    @functools.wraps(command)
    def with_worthwalk(settings: Any, **rest: Any) -> None:
        from search_app import Worthwalk

        with Worthwalk(settings, progress=show_progress) as worthwalk:
            command(worthwalk, **rest)

    return with_worthwalk
