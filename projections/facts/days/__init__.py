"""Loads what concerns runs of days: closed, stray or changed days, and gaps in the slips."""
