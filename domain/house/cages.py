"""The cages, as the house file sets them up."""

from collections.abc import Mapping

from msgspec import Struct

from domain.accounting.accounts import CAGE
from domain.calendar import BEGINNING
from domain.ids import id_key
from domain.problems import refusal, suggestion


class Cage(Struct, frozen=True):
    """A bank with a cashier of its own, and what it held as its first day began."""

    name: str
    opening_cash: int
    opening_chips: int
    opens_on: str | None = None  # None if it was there when the ledger began
    opening_chips_outstanding: int = 0  # in patrons' pockets; only the main cage gives this

    @property
    def first_day(self) -> str:
        return self.opens_on or BEGINNING

    @property
    def is_main(self) -> bool:
        return self.name == CAGE

    @property
    def section(self) -> tuple[str, ...]:
        """Where the house file has it."""
        return ("cage",) if self.is_main else ("cages", self.name)

    @property
    def called(self) -> str:
        """Its name in a sentence."""
        return "the cage" if self.is_main else self.name

    def refuse_unless_open_on(self, day: str) -> None:
        if day < self.first_day:
            raise refusal(
                f"{self.called} does not open until {self.first_day}",
                f"Leave the row out, or correct opens_on under [{'.'.join(self.section)}].",
            )


def cage_named(cages: Mapping[str, Cage], name: str) -> Cage:
    """An empty name is the main cage's. Every house has that one, though it may not count it."""
    key = id_key(name) or CAGE
    if found := next((cage for cage in cages.values() if id_key(cage.name) == key), None):
        return found
    if key == CAGE:
        return Cage(CAGE, 0, 0)
    names = list(cages) or [CAGE]
    raise refusal(
        f"unknown cage {name}{suggestion(name, names)}",
        f"Use one of: {', '.join(names)}; or add it under [cages] in the house file and run setup.",
    )
