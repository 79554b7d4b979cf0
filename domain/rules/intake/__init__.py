"""Whether a hand, slip or count that has been read is booked, skipped as a duplicate, or refused.

files.py     a row of a file that the ledger has met before
play.py      hands and slips
counts.py    counts
likeness.py  when two rows say the same thing, though they are written differently
"""
