"""Schemes, and the honest business that looks like them, written into a simulated month.

They measure the rules in domain/rules/patterns, and so they use none of those rules' thresholds.
"""
