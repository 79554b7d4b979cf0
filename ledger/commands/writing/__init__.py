"""One writer's transaction, and what it keeps in step as entries are booked and reversed."""
