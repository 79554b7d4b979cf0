"""Keeping patterns about patrons off the page, which goes to outsiders.

The page gives neither such a row nor how many there are. A request to accept one quotes the row,
so that request is left off too.
"""

from collections.abc import Mapping
from dataclasses import replace

from domain.rules.patterns.kinds import names_patron_pattern
from projections.report import Report, Value


def status_for_outsiders(status: Report, requests: Report) -> Report:
    hidden = {request["id"] for request in requests if _quotes_a_patron_pattern(request)}
    rows = [row for row in status if not (names_patron_pattern(row["id"]) or row["id"] in hidden)]
    return replace(status, rows=rows, notes=())


def requests_for_outsiders(requests: Report) -> Report:
    """A close that also accepted such a row is still shown, without its words."""
    wordless = {"summary": "", "reason": None, "why_declined": None}
    rows = [
        {**request, **wordless} if _quotes_a_patron_pattern(request) else request
        for request in requests
        if request["action"] == "close-day" or not _quotes_a_patron_pattern(request)
    ]
    return replace(requests, rows=rows)


def _quotes_a_patron_pattern(request: Mapping[str, Value]) -> bool:
    return names_patron_pattern(request["summary"])
