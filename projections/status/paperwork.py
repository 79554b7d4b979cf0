"""Forms to be filed, requests to be decided, and staff whom nobody vouched for."""

from collections.abc import Iterator

from domain.house.staff import RECOVERY
from projections.facts.worklists import unfiled_items
from projections.models.requests import REQUESTS, waiting_requests
from projections.status.item import Item, Survey, item_id


def unfiled(survey: Survey) -> Iterator[Item]:
    for form in unfiled_items(survey.books, survey.period):
        name = item_id("W", form.day, form.id, form.cents)
        yield Item(name, form.day, form.table, form.cents, form.detail, next=form.next)


def requests(survey: Survey) -> Iterator[Item]:
    for request in waiting_requests(survey.db):
        if survey.covers(request.day):
            reason = f" ({request.reason})" if request.reason else ""
            detail = f"{request.requested_by} has asked for: {request.action}{reason}"
            if request.action != "close-day":  # whose day says it all
                detail += f". If approved: {request.summary.splitlines()[0].rstrip('.')}"
            yield Item(
                request.id,
                request.day,
                None,
                None,
                detail,
                next=("approve", request.id),
                is_close_request=request.action == "close-day",
            )


def recoveries(survey: Survey) -> Iterator[Item]:
    for request in REQUESTS.select(survey.db, "action = ? AND status = 'approved'", RECOVERY):
        if survey.covers(request.day):
            detail = (
                f"{request.requested_by} and {request.decided_by} replaced the staff without the"
                f" keys in force, by {request.id} ({request.reason})"
            )
            name = item_id("K", request.day, request.id)
            yield Item(name, request.day, None, None, detail, "tell the auditor")
