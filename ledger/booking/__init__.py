"""Everything that adds to the log. It all happens at a Writer, in one locked transaction."""
