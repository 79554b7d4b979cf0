"""Loads the forms to be filed, the requests to be decided, and staff whom nobody vouched for."""

from collections.abc import Iterator

from domain.house.staff import RECOVERY
from domain.rules.status.rows import StatusRow, row_id
from domain.steps import step
from projections.facts.worklists import unfiled_items
from projections.models.requests import approved_requests, waiting_requests
from projections.status.survey import Survey


def unfiled(survey: Survey) -> Iterator[StatusRow]:
    for form in unfiled_items(survey.books, survey.period):
        name = row_id("W", form.day, form.id, form.cents)
        command, *given, option, blank = form.next
        todo = step(command, *given, **{option.removeprefix("-" * 2): blank})
        yield StatusRow(name, form.day, form.table, form.cents, form.detail, next=todo)


def requests(survey: Survey) -> Iterator[StatusRow]:
    for request in waiting_requests(survey.db):
        if survey.covers(request.day):
            is_close = request.action == "close-day"
            reason = f" ({request.reason})" if request.reason else ""
            detail = f"{request.requested_by} has asked for: {request.action}{reason}"
            if not is_close:  # the row's day says all about a close
                detail += f". If approved: {request.summary.splitlines()[0].rstrip('.')}"
            yield StatusRow(
                *(request.id, request.day, None, None, detail),
                next=step("approve", request.id),
                is_close_request=is_close,
            )


def recoveries(survey: Survey) -> Iterator[StatusRow]:
    for request in approved_requests(survey.db, RECOVERY):
        if survey.covers(request.day):
            detail = (
                f"{request.requested_by} and {request.decided_by} replaced the staff without the"
                f" keys in force, by {request.id} ({request.reason})"
            )
            name = row_id("K", request.day, request.id)
            yield StatusRow(name, request.day, None, None, detail, "tell the auditor")
