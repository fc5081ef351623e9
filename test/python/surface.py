"""Prints the SDK's public names, and all that can be reached from them, as test/surface/facts.ts writes shapes."""

import inspect
import types
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from inspect import Parameter

from typing_extensions import Unpack, get_overloads, get_type_hints, is_typeddict

import headwater

EXPORTED = {getattr(headwater, name): name for name in headwater.__all__}
PROTOCOLS = {"__call__", "__enter__", "__exit__", "__aenter__", "__aexit__"}


def requires(path, names):
    return f"{path} requires {', '.join(sorted(names)) or 'nothing'}"


def type_facts(path, hint) -> Iterator[str]:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        for member in arguments:
            yield from type_facts(path, member)
    elif origin is typing.Literal:
        yield from (f'{path}: "{value}"' for value in arguments)
    elif origin is Sequence:
        yield from type_facts(f"{path}[]", arguments[0])
    elif origin is Mapping:
        yield from type_facts(f"{path}.*", arguments[1])
    elif origin is Callable:
        for at, parameter in enumerate(arguments[0] if isinstance(arguments[0], list) else [], 1):
            yield from type_facts(f"{path}(#{at})", parameter)
        yield from type_facts(f"{path}()", arguments[1])
    elif is_typeddict(hint) and hint not in EXPORTED:
        yield from dict_facts(path, hint)
    else:
        yield f"{path}: {name_of(hint)}"


def name_of(hint):
    arguments = ", ".join(map(name_of, typing.get_args(hint)))
    return ("None" if hint in (None, types.NoneType) else hint.__name__) + (f"[{arguments}]" if arguments else "")


def dict_facts(path, shape):
    # Before Python 3.11, `__required_keys__` knows nothing of NotRequired.
    hints = get_type_hints(shape, include_extras=True)
    yield requires(path, (key for key in shape.__required_keys__ if "NotRequired" not in str(hints[key])))
    for key, hint in get_type_hints(shape).items():
        yield from type_facts(f"{path}.{key}", hint)


def function_facts(path, function):
    for overload in get_overloads(function) or [function]:
        hints = get_type_hints(overload)
        needed = []
        for at, parameter in enumerate(list(inspect.signature(overload).parameters.values())[1:], 1):
            hint = hints[parameter.name]
            if typing.get_origin(hint) is Unpack:
                options = typing.get_args(hint)[0]
                needed += options.__required_keys__
                for key, option in get_type_hints(options).items():
                    yield from type_facts(f"{path}({key}=)", option)
                continue
            label = {
                Parameter.POSITIONAL_ONLY: f"#{at}",
                Parameter.POSITIONAL_OR_KEYWORD: f"#{at}"
                if function.__name__ in PROTOCOLS
                else f"#{at} {parameter.name}=",
                Parameter.KEYWORD_ONLY: f"{parameter.name}=",
                Parameter.VAR_POSITIONAL: f"*#{at}",
            }[parameter.kind]
            yield from type_facts(f"{path}({label})", hint)
            if parameter.default is Parameter.empty and parameter.kind is not Parameter.VAR_POSITIONAL:
                needed.append(label)
        yield requires(f"{path}()", needed)
        yield from type_facts(f"{path}()", hints["return"])


def class_facts(name, exported):
    if is_typeddict(exported):
        yield from dict_facts(name, exported)
        return
    if is_dataclass(exported):
        for field, hint in get_type_hints(exported).items():
            yield from type_facts(f"{name}.{field}", hint)
        return
    # Users make only this one. The SDK hands them the rest.
    if exported is headwater.Headwater:
        yield from function_facts(f"{name}.__init__", exported.__init__)
    for member_name, member in inspect.getmembers(exported):
        path = f"{name}.{member_name}"
        if member_name.startswith("_") and member_name not in PROTOCOLS:
            continue
        if isinstance(member, property):
            yield from type_facts(path, get_type_hints(member.fget)["return"])
        elif inspect.isfunction(member):
            yield from function_facts(path, member)
        else:
            yield path


for name in dir(headwater):
    if not name.startswith("_"):
        print(f"{name} is exported", *class_facts(name, getattr(headwater, name)), sep="\n")
