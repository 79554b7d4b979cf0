"""Classes that are loaded only when asked for. Making them all costs a sixth of a report's time."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def classes_from(*modules: str, **module_of: str) -> Callable[[str], Any]:
    """A module's `__getattr__`. A class is sought in `modules`, any other name in `module_of`."""

    def find(name: str) -> Any:
        if name in module_of:
            return getattr(import_module(module_of[name]), name)
        for module in map(import_module, modules if name[:1].isupper() else ()):
            if hasattr(module, name):
                return getattr(module, name)
        raise AttributeError(f"there is no {name} here")

    return find
