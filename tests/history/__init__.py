"""Commands cost no more as closed history grows, and still give the same answers."""
