"""Reads a bank statement, through the same sources and value parsers as every other file."""
