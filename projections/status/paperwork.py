"""Forms to be filed, and requests to be decided."""

from collections.abc import Iterator

from projections.models.requests import waiting_requests
from projections.status.item import Item, Survey, item_id
from projections.worklists import unfiled_items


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
