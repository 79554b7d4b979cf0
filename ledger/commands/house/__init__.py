"""Commands that set the house up and change it."""
