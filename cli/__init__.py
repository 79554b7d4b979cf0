"""The pitledger command."""
