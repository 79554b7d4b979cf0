"""Proof that the log was only appended to: a Merkle tree, and signed statements of its root."""
