"""The one place where each kind of thing is listed: events, actions, flows, games, reports."""

from collections.abc import Callable
from functools import cache
from typing import Protocol, TypeVar


class Named(Protocol):
    @property
    def name(self) -> str: ...


_Item = TypeVar("_Item", bound=Named)
_Result = TypeVar("_Result")


class Registry(dict[str, _Item]):
    """Things by name, in the order in which they were registered."""

    def __init__(self, *items: _Item) -> None:
        self._forget: list[Callable[[], None]] = []
        self.register(*items)

    def register(self, *items: _Item) -> None:
        for item in items:
            if self.setdefault(item.name, item) is not item:
                raise ValueError(f"{item.name} is registered twice")
        for forget in self._forget:
            forget()

    def derived(self, work_out: Callable[[], _Result]) -> Callable[[], _Result]:
        """Cache a function of the registry's contents. Registering anything clears the cache."""
        remembered = cache(work_out)
        self._forget.append(remembered.cache_clear)
        return remembered
