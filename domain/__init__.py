"""The casino's events, games and accounting rules. Nothing here does I/O or reads a clock."""
