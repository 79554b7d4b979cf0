"""What an auditor does with the log: read it, check it, and carry it or part of it away."""
