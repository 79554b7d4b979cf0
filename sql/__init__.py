"""The log's tables, a folder of forward-only scripts a format; the auditors' views; the roles."""
