"""Named queries that read the read models' tables, and have no tables of their own."""
