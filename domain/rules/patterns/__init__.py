"""Patterns: the classic thefts and evasions, which leave every count right.

Each module here is one rule, which turns plain facts into sightings. cases.py then makes rows of
`status` from the sightings that nobody has accepted. A pattern is a reason to look, and never an
accusation. docs/patterns.md gives each method.
"""
