"""What an auditor looks for: exceptions, dealers' mistakes, and who did or may see what."""
