"""The accountant's reports: one module a report, each a query over the read models."""
