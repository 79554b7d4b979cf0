"""What one cell says: an amount, a time, an id, an action, a tender or some cards."""
