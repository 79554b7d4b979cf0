"""What the night's job could not book. Neither event moves money."""

from domain.events.base import MovesNothing

INBOX = "inbox"  # the one entry that holds these events, and its kind


class FileLeftOut(MovesNothing, topic="FileLeftOut/1"):
    """Some or all of the heading's file is not booked. It holds the heading's day open."""

    begins_by: str  # a mended copy of the file begins on this gaming day or earlier


class FileTakenIn(MovesNothing, topic="FileTakenIn/1"):
    """A file that was left out needs no more attention, since the heading's file replaces it."""

    left_out_at: int  # the position of the booking that left it out
