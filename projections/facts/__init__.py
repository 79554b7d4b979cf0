"""Loads from the read models the plain facts that the rules in `domain.rules` decide on."""
