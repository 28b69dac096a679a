"""How a request's model becomes the parameters of a method, a URL and a command."""

import difflib
from collections.abc import Callable, Mapping
from functools import cache, wraps
from inspect import Parameter, Signature
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast, get_type_hints

from pydantic import BaseModel, ValidationError

from indexer.errors import InputError
from indexer.settings import Settings
from search_app.locales.conventions import locale_of
from search_app.locales.saying import speaking

Model = TypeVar("Model", bound=BaseModel)
Owner = TypeVar("Owner", bound="HasSettings")
Answer = TypeVar("Answer")
Fields = ParamSpec("Fields")


class HasSettings(Protocol):
    settings: Settings


def takes(
    model: Callable[Fields, Model],
) -> Callable[[Callable[[Owner, Model], Answer]], Callable[Concatenate[Owner, Fields], Answer]]:
    """Give a method the model's fields as its parameters, and hand it the checked model.

    The method words its sentences for the model's `lang`.
    """
    kind = cast(type[Model], model)
    fields = kind.model_fields
    leading = [name for name, field in fields.items() if field.kw_only is False]

    def decorate(method: Callable[[Owner, Model], Answer]) -> Any:
        @wraps(method)
        def checked(self: Owner, /, *values: Any, **options: Any) -> Answer:
            if len(values) > len(leading):
                raise TypeError(f"Give the other parameters of {method.__name__}() by name.")
            by_position = dict(zip(leading, values, strict=False))
            asked = parse(kind, dict(**by_position, **options))
            with speaking(locale_of(getattr(asked, "lang", None), self.settings.translations)):
                return method(self, asked)

        checked.__annotations__ = {name: field.annotation for name, field in fields.items()}
        types = get_type_hints(checked)  # The same without pydantic's constraints.
        shown = [Parameter("self", Parameter.POSITIONAL_ONLY)]
        for name, field in fields.items():
            passed = Parameter.POSITIONAL_OR_KEYWORD if name in leading else Parameter.KEYWORD_ONLY
            default = Parameter.empty if field.is_required() else field.default
            shown.append(Parameter(name, passed, default=default, annotation=types[name]))
        shown.sort(key=lambda each: each.kind)
        answer = method.__annotations__["return"]
        vars(checked)["__signature__"] = Signature(shown, return_annotation=answer)
        return checked

    return decorate


@cache
def parameters_of(model: type[BaseModel]) -> dict[str, dict[str, Any]]:
    """Each parameter's JSON schema, without null, which a URL or a command says by leaving out."""
    found = {}
    for name, schema in model.model_json_schema()["properties"].items():
        kinds = [each for each in schema.pop("anyOf", ()) if each.get("type") != "null"]
        rest = {key: value for key, value in schema.items() if value is not None}
        found[name] = kinds[0] | rest if kinds else rest
    return found


def parse(model: type[Model], values: Mapping[str, Any]) -> Model:
    """Validate, raising InputError with one sentence that names the parameter at fault."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        # A misspelt name also shows up as a missing one, and is the more useful to hear of.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise InputError(_sentence(model, first)) from None


def _sentence(model: type[BaseModel], error: Mapping[str, Any]) -> str:
    name = ".".join(str(part) for part in error["loc"])[:80]
    problem = str(error["msg"]).removeprefix("Value error, ").rstrip(".")
    if not name:
        return f"{problem}."
    if error["type"] == "missing":
        return f"The parameter {name} is required."
    if error["type"] == "extra_forbidden":
        close = difflib.get_close_matches(name, model.model_fields, n=1)
        return f"There is no parameter {name}" + (f": did you mean {close[0]}?" if close else ".")
    return f"The parameter {name} is not valid: {problem[0].lower()}{problem[1:]}."
