"""What needs a person: the rules behind the rows of `status`. Start with kinds.py."""
