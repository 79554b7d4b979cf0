"""Public names that are imported on first use. Importing them all would slow every report."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def classes_from(*modules: str, **module_of: str) -> Callable[[str], Any]:
    """Make a module's `__getattr__`.

    `module_of` gives the module of each name in it. Any other class is looked for in `modules`.
    """

    def find(name: str) -> Any:
        if name in module_of:
            return getattr(import_module(module_of[name]), name)
        for module in map(import_module, modules if name[:1].isupper() else ()):
            if hasattr(module, name):
                return getattr(module, name)
        raise AttributeError(f"there is no {name} here")

    return find
