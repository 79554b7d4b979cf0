"""Loads what the auditor's listings need: their filters, authors and dealers."""
