"""Everything that adds to the log. A command loads facts, asks a rule to decide, and appends."""
