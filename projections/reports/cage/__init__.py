"""Reports on the cage and its patrons."""
