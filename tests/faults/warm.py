"""Imported once by the process that victims are forked from, so that they start at their work."""

import gc
from importlib import import_module
from pkgutil import walk_packages

import_module("tests.faults.victim")
for package in ("cli.commands", "cli.render", "domain", "ledger", "projections"):
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        if "warehouse" not in module.name and "windows_" not in module.name:  # DuckDB has threads
            import_module(module.name)
gc.freeze()
