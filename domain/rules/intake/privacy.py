"""No new entry may bring a Social Security or payment card number into the log.

Only an entry that is about to be booked is refused, so a file that an earlier release booked is
still a duplicate, whatever it holds.
"""

from dataclasses import replace

from domain.entries.entries import Entry, Hand, first_line, rows_in
from domain.problems import Problem
from domain.signoff import private_number_problem


def private_number_among(entry: Entry) -> Problem | None:
    texts = [
        (row.line, column, text)
        for row in rows_in(entry)
        if row.note or row.ref  # most rows of a hand have neither
        for column, text in (("note", row.note), ("ref", row.ref))
    ]
    if not isinstance(entry, Hand):
        texts += ((first_line(entry), column, text) for column, text in entry.details.items())
    for line, column, text in texts:
        if problem := private_number_problem(text, f"the {column} cell"):
            return replace(problem, line=line)
    return None
