"""The public surface as plain values, to be compared with that of a release."""

import inspect
from dataclasses import fields, is_dataclass
from pkgutil import resolve_name

import typer
from pydantic import BaseModel

from station.cli import build_app


def parameters(function):
    """Each one's name, marked `*` if it is keyword-only and `=` if it may be left out."""
    found = []
    for each in inspect.signature(function).parameters.values():
        gathers = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        if each.name != "self" and not gathers:
            found.append(f"{'*' * (each.kind == each.KEYWORD_ONLY)}{each.name}{'=' * (each.default is not each.empty)}")
    return found


def shape(name):
    """The parameters of `module:name` if it is a function or a class of ours, else None. It must exist."""
    owner, _, member = name.rpartition(".") if "." in name.partition(":")[2] else ("", "", "")
    if owner and member in fields_of(resolve_name(owner)):
        return None
    thing = resolve_name(name)
    if inspect.isclass(thing) and issubclass(thing, BaseModel):  # whose signature is made only on its first use
        return [f"*{name}{'=' * (not field.is_required())}" for name, field in thing.model_fields.items()]
    makes = inspect.isclass(thing) and not issubclass(thing, Exception)
    return parameters(thing) if makes or inspect.isfunction(thing) or inspect.ismethod(thing) else None


def fields_of(kind):
    return [each.name for each in fields(kind)] if is_dataclass(kind) else list(getattr(kind, "model_fields", ()))


def commands():
    """Each command's options and arguments, with `!` after those that are required."""
    return {
        name: [f"{spelling}{'!' * each.required}" for each in command.params for spelling in each.opts]
        for name, command in typer.main.get_command(build_app()).commands.items()
    }


def routes(description):
    """From a desk's OpenAPI description: each route's parameters and form fields, with `!` after the required."""
    found = {}
    for path, methods in description["paths"].items():
        for method, route in methods.items():
            names = [f"{each['name']}{'!' * each['required']}" for each in route.get("parameters", ())]
            for content in route.get("requestBody", {}).get("content", {}).values():
                body = description["components"]["schemas"].get(
                    content["schema"].get("$ref", "").rpartition("/")[2], {}
                )
                names += [f"{name}{'!' * (name in body.get('required', ()))}" for name in body.get("properties", ())]
            found[f"{method.upper()} {path}"] = names
    return found
