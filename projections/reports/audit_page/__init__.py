"""The figures of the audit page. `ledger.formats.page` only lays them out."""
