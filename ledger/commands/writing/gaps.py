"""Gaps in a table's hand numbers: raised when they appear, and withdrawn when they are filled."""

from collections import defaultdict

from domain import events as ev
from domain.ids import serial_number
from domain.rules.intake.gaps import HAND_GAP, NumberedHand, gaps_before
from domain.rules.intake.hands import raise_findings
from ledger.commands.writing.journal import Journal
from projections.models.findings import findings_at
from projections.models.register import Subject, numbered_hands_around, subject_of


class Gaps:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._touched: dict[tuple[str, str], tuple[int, int]] = {}  # lowest and highest numbers

    def touch(self, hand: Subject) -> None:
        """Note a hand that was booked or reversed."""
        number = serial_number(hand.label or "")
        if number is not None and hand.table:
            lowest, highest = self._touched.get((hand.table, hand.day), (number, number))
            self._touched[hand.table, hand.day] = min(lowest, number), max(highest, number)

    def finish(self) -> None:
        if self._touched:
            self._journal.flush()
        for (table, day), (lowest, highest) in self._touched.items():
            self._review(table, day, lowest, highest)

    def _review(self, table: str, day: str, lowest: int, highest: int) -> None:
        db = self._journal.db
        stored = defaultdict(list)
        for finding in findings_at(db, table, day, HAND_GAP):
            stored[finding.entry].append(finding)
        hands = (
            NumberedHand(number, entry, status == "reversed")
            for number, entry, status in numbered_hands_around(db, table, day, lowest, highest)
        )
        for hand, gap in gaps_before(hands):
            if hand.number >= lowest and (gap or hand.entry in stored):
                due = raise_findings(hand.entry, [gap] if gap else [])
                if events := self._journal.finding_changes(stored[hand.entry], due):
                    subject = subject_of(db, hand.entry)
                    self._journal.append(ev.EntryAmended, subject, events, purpose=HAND_GAP)
