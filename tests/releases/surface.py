"""What a program written against a release can name: its commands and its Python API."""

import dataclasses
import inspect

import click

import ledger
from cli.root import pitledger


def commands(command=pitledger, path="pitledger"):
    """Each command's arguments, in order, and its options by every spelling."""
    found = {path: {"arguments": [], "options": {}}}
    for parameter in command.params:
        facts = {
            "required": parameter.required,
            "flag": getattr(parameter, "is_flag", False),
            "many": parameter.multiple or parameter.nargs == -1,
            "choices": list(getattr(parameter.type, "choices", [])),
        }
        if isinstance(parameter, click.Argument):
            found[path]["arguments"].append(facts)
        else:
            found[path]["options"] |= dict.fromkeys(parameter.opts, facts)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            found |= commands(command.get_command(context, name), f"{path} {name}")
    return found


def python_names():
    named = {name: getattr(ledger, name) for name in ledger.__all__}
    return {name: _facts(each) for name, each in named.items()}


def _facts(named):
    if isinstance(named, type):
        return _class_facts(named)
    return {"bases": [], "members": {"__call__": _parameters(named)}}


def _class_facts(kind):
    """A member maps to its parameters if it is called, and to None if it is read."""
    inherited = set(dir(Exception)) | set(dir(tuple)) if issubclass(kind, Exception | tuple) else ()
    names = {name for name in dir(kind) if not name.startswith("_") and name not in inherited}
    names |= {name for name in PROTOCOLS if hasattr(kind, name) and name not in inherited}
    members = {name: _parameters(getattr(kind, name)) for name in sorted(names)}
    if dataclasses.is_dataclass(kind):
        members |= {field.name: None for field in dataclasses.fields(kind) if field.name[0] != "_"}
    if issubclass(kind, Exception):
        members |= dict.fromkeys(vars(kind()))
    if kind is ledger.Ledger:  # results are for reading, not for constructing
        members["__init__"] = _parameters(kind.__init__)
    bases = [base.__name__ for base in kind.__mro__[1:] if _is_public(base)]
    return {"bases": bases, "members": members}


PROTOCOLS = ("__enter__", "__exit__", "__iter__", "__len__", "__getitem__")


def _is_public(base):
    return base.__name__ in ledger.__all__ or base.__module__ == "builtins"


def _shown(default):
    return "a function" if callable(default) else repr(default)


def _parameters(member):
    if not inspect.isroutine(member):
        return None
    found = []
    for parameter in inspect.signature(member).parameters.values():
        if parameter.name == "self":
            continue
        default = None if parameter.default is parameter.empty else _shown(parameter.default)
        found.append({"name": parameter.name, "kind": parameter.kind.name, "default": default})
        # **scope: Unpack[Scope] takes the keys of that TypedDict.
        if parameter.kind is parameter.VAR_KEYWORD:
            unpacked = getattr(parameter.annotation, "__args__", ())
            keys = [key for typed in unpacked for key in getattr(typed, "__annotations__", ())]
            found += [{"name": key, "kind": "KEYWORD_ONLY", "default": "None"} for key in keys]
    return found
