"""Describes the public names, signatures and flags of whichever graal-py is imported.

Run as a script, it prints the `interface.json` of a release.
"""

import dataclasses
import inspect
import json

import click

import graal_py
from graal_py_hotspot_hsail.cli.main import main

# Only graal-py makes these, so their constructors are not public.
_HANDED_OUT = ("DeviceArray", "JavaObject", "Kernel", "Method", "MethodGraph")


def _parameters(function):
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def _members(cls):
    """Yields each public member, with its parameters if it is a method."""
    fields = (
        [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    )
    for name in [*dir(cls), *fields]:
        member = inspect.getattr_static(cls, name, None)
        is_method = inspect.isfunction(member)
        is_constructor = name == "__init__" and is_method and cls.__name__ not in _HANDED_OUT
        if is_constructor or not (name.startswith("_") or hasattr(Exception, name)):
            yield name, _parameters(member) if is_method else []


def python_names():
    """Maps each public name, such as `Kernel.launch`, to its parameters."""
    names = {}
    for name in graal_py.__all__:
        value = getattr(graal_py, name)
        names[name] = _parameters(value) if inspect.isfunction(value) else []
        if inspect.isclass(value):
            names |= {f"{name}.{member}": parameters for member, parameters in _members(value)}
            names |= {f"{name} is a {base.__name__}": [] for base in value.__mro__[1:-1]}
    return names


def flags():
    """Maps each command, and each spelling of each of its flags, to what it takes."""
    context, found = click.Context(main), {}
    for name in main.list_commands(context):
        found[name] = []
        for option in main.get_command(context, name).params:
            if isinstance(option, click.Option):
                traits = ["switch" if option.is_flag else "value"]
                traits += ["repeats"] * option.multiple + ["optional"] * (not option.required)
                traits += [f"choice {choice}" for choice in getattr(option.type, "choices", ())]
                if isinstance(option.default, str | int):
                    traits.append(f"default {option.default}")
                found |= {f"{name} {flag}": traits for flag in option.opts + option.secondary_opts}
    return found


if __name__ == "__main__":
    for_each_line = [
        f' "{part}": {{\n' + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in d.items())
        for part, d in (("python", python_names()), ("flags", flags()))
    ]
    print("{\n" + "\n },\n".join(for_each_line) + "\n }\n}")
