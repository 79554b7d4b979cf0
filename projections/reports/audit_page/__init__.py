"""The figures of the audit page. `cli.html` lays them out, and works none of them out."""
