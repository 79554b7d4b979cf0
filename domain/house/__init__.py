"""The casino as its house file describes it: tables, shifts, staff and settings."""
