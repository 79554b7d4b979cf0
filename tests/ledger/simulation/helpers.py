"""Running a simulation, booking it, and reading back what was planted and what was found."""

import csv
from datetime import date, timedelta

from tests.support import as_json

FINDING_COLUMNS = ("day", "table", "hand", "kind", "player", "expected", "actual")
VARIANCE_COLUMNS = ("day", "table", "check", "expected", "counted", "variance", "status")


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def _cut(rows, columns):
    return sorted(tuple(row[column] or "" for column in columns) for row in rows)


class Run:
    """One simulation, imported."""

    def __init__(self, ledger, folder, **options):
        self.ledger = ledger
        self.log, self.counts, listed = (
            folder / f"{each}.csv" for each in ("log", "counts", "list")
        )
        self.result = ledger.simulate(self.log, counts=self.counts, planted=listed, **options)
        self.imported = ledger.import_files([self.log, self.counts])
        rows = read_csv(listed)
        self.mistakes = [row for row in rows if row["kind"] != "variance"]
        self.planted = (
            _cut(self.mistakes, FINDING_COLUMNS),
            _cut((row for row in rows if row["kind"] == "variance"), VARIANCE_COLUMNS),
        )

    @property
    def days(self):
        first, last = map(date.fromisoformat, (self.result.first_day, self.result.last_day))
        return [str(first + timedelta(days=n)) for n in range((last - first).days + 1)]

    @property
    def found(self):
        findings = as_json(self.ledger.findings(first=self.result.first_day))
        checks = [
            {"day": day, **check}
            for day in self.days
            for check in as_json(self.ledger.reconcile(day).report)
            if check["status"] != "ok"
        ]
        return _cut(findings, FINDING_COLUMNS), _cut(checks, VARIANCE_COLUMNS)
