"""The two databases, and the event log in them. Only this package knows which is in use."""
