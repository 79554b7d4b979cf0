"""The Ledger's methods, by subject. Each hands its work to a command or a report.

A method loads its part when it is called. Loading them all, with pydantic, cryptography and the
readers, would more than double a report's start-up.
"""
