"""Everything that adds to the log. It all happens at a Desk, in one locked transaction."""
