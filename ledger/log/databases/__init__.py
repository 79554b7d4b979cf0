"""The two databases that can hold a log: connections, transactions and tables."""
