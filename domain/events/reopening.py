"""Undoing closes, and moving what was posted late only because of them."""

from domain.events.base import MovesNothing


class DayReopened(MovesNothing, topic="DayReopened/1"):
    """The heading's day is open again. The mirror of what its close posted follows."""

    needs_approval = True


class BookingUnposted(MovesNothing, topic="BookingUnposted/1"):
    """A reopening took the booking at `position` off its posting day. Its mirror follows."""

    needs_approval = True

    position: int


class BookingReposted(MovesNothing, topic="BookingReposted/1"):
    """A reopening moved the booking at `position` to the heading's posting day."""

    needs_approval = True

    position: int
    was_posted_on: str


class HandRecounted(MovesNothing, topic="HandRecounted/1"):
    """A hand counts once more, or once less, for its table and these players."""

    players: tuple[str, ...]
    change: int
