"""Gross revenue, its hold and its tax."""
