"""An event as a follower's policy gets it."""

from typing import Any

from domain.accounting.accounts import Transfer
from domain.events import transfers_of
from ledger.log.codec import DECODERS


class LoggedEvent:
    """One event, with its place in the log and the heading of the booking that it is part of.

    The eventsourcing library's mapper makes these, by filling in the plain attributes.
    """

    originator_id: str  # the entry
    originator_version: int  # the event's number in that entry's stream, from 1
    position: int
    topic: str  # such as AntePlaced/1
    state: str  # the stored JSON
    heading_topic: str
    heading_state: str

    @property
    def event(self) -> Any:
        """The event itself, with its topic's fields as attributes."""
        return DECODERS[self.topic](self.state.encode())

    @property
    def heading(self) -> Any:
        """The first event of its booking, which says where, when and by whom."""
        return DECODERS[self.heading_topic](self.heading_state.encode())

    @property
    def postings(self) -> list[Transfer]:
        """What this event moves. A booking's postings are those of its events."""
        return transfers_of([self.event], self.heading.table)

    def __repr__(self) -> str:
        return f"<{self.topic} at position {self.position}, in {self.originator_id}>"
