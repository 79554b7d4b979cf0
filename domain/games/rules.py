"""What a game's rules are: a table's settings, and the ruling that they give on a hand."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Self

import msgspec
from pydantic import BaseModel, ConfigDict, Field

from domain.entries.entries import Row
from domain.games.ruling import Ruling
from domain.games.seats import Seat
from domain.settings import STORED, Settings


def added_later(default: object) -> Any:
    """The default of a setting that is newer than the game.

    The setting is stored only if a house changes it. Otherwise adding it would look like a change
    to every existing table's rules.
    """
    return Field(default, exclude_if=lambda value: value == default)


class GameRules(BaseModel):
    """A field for each key of the table's section. One that is new is `added_later`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    jackpot_terms: ClassVar[tuple[str, ...]] = ()  # the settings that say who wins the jackpot

    @classmethod
    def stored(cls, settings: Settings) -> Self:
        return _stored(cls, msgspec.json.encode(settings))  # type: ignore[return-value]

    @property
    def has_jackpot(self) -> bool:
        return False

    @abstractmethod
    def rule(self, rows: Sequence[Row], seats: Mapping[str, Seat]) -> Ruling:
        """Rule on a hand, given all rows but its `end`. Raises Refused if it cannot be booked."""


@lru_cache(maxsize=1024)
def _stored(model: type[GameRules], settings: bytes) -> GameRules:
    return model.model_validate_json(settings, context=STORED)
