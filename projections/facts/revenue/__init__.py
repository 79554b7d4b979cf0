"""Loads what the tables earned, and what is taxed."""
