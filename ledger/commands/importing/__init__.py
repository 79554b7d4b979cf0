"""Booking hands, slips and counts from files, feeds and programs."""
