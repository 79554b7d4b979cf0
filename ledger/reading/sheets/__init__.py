"""The kinds of sheet: which columns each has, and how its rows become entries."""
