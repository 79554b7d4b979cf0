"""Commands that put the books right."""
