"""No new entry may bring a Social Security or payment card number into the log.

Only entries that are about to be booked are looked at, so a file that an earlier release booked is
still a duplicate, whatever it holds.
"""

from dataclasses import replace

from domain.entries.entries import Entry, Hand, first_line, rows_in
from domain.problems import Refused
from domain.signoff import private_number_problem


def refuse_private_numbers(entry: Entry) -> None:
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
            raise Refused(replace(problem, line=line))
