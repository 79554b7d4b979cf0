"""Folds from events to read models.

They stand apart from the queries so that a report starts without loading any event class.
"""
