"""Moved to domain/house/tax.py."""

from domain.house.tax import percent_text as percent_text
