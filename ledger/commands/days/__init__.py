"""Commands that answer for a gaming day, close it and reopen it."""
