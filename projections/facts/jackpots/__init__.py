"""Loads the jackpot funds and their awards."""
