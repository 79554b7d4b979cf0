"""Reports for a controller or an auditor to review."""
