"""Putting the books right. Nothing is ever changed: each correction is a further booking."""
