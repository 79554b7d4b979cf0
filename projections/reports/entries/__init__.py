"""Reports on single entries, and on the events in the log."""
