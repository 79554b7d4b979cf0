"""Reports that need more than one view of the books, and reports as files."""
