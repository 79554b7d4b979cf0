"""Reports on what the tables took: the master game report, revenue, hold and tax."""
