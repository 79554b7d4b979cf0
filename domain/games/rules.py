"""What a game's rules are: a table's settings, and the ruling that they give on a hand."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Self

import msgspec
from pydantic import BaseModel, ConfigDict

from domain.entries.entries import Row
from domain.games.ruling import Ruling
from domain.games.seats import Seat
from domain.settings import STORED, Settings


class GameRules(BaseModel):
    """A field for each key of the table's section. One that is added later needs a default."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def stored(cls, settings: Settings) -> Self:
        return _stored(cls, msgspec.json.encode(settings))  # type: ignore[return-value]

    @property
    def has_jackpot(self) -> bool:
        return False

    @abstractmethod
    def rule(self, rows: Sequence[Row], seats: Mapping[str, Seat]) -> Ruling:
        """Rule on a hand's rows, its end left off. Raises Refused if it cannot be booked."""


@lru_cache(maxsize=1024)
def _stored(model: type[GameRules], settings: bytes) -> GameRules:
    return model.model_validate_json(settings, context=STORED)
