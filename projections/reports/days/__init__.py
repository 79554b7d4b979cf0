"""Reports on gaming days: which are open, and how one agrees with its counts."""
