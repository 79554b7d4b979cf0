"""Reports on each dealer's hands, mistakes and counts."""
