"""Events as stored bytes, over a closed registry: a stored row can never name code to import."""

from collections.abc import Callable

from msgspec.json import Decoder, Encoder

import domain.games  # noqa: F401 (each game registers its own events)
from domain.events import EVENT_TYPES, Event


class _Decoders(dict[str, Callable[[bytes], Event]]):
    def __missing__(self, topic: str) -> Callable[[bytes], Event]:
        return self.setdefault(topic, Decoder(EVENT_TYPES[topic]).decode)


def _plain(value: object) -> str:
    """A caller's own kind of string, or a workbook's numeric id, is stored as the text it is."""
    if isinstance(value, str):
        return "".join(value)
    raise TypeError(f"{type(value).__name__} cannot be stored")


# By topic. An unknown one raises KeyError, and a decoder raises ValueError for bad bytes.
DECODERS = _Decoders()
encode: Callable[[Event], bytes] = Encoder(enc_hook=_plain).encode
