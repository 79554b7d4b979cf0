"""Loads each day's counts, beside what the books expect of them."""
