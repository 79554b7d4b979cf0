"""Loads the forms to be filed, the requests to be decided, and staff whom nobody vouched for."""

from collections.abc import Iterator

from domain.house.staff import RECOVERY
from domain.rules.status.rows import REASON, StatusRow, row_id
from domain.rules.worklists import Form, due_day
from domain.steps import Blank, step
from projections.facts.worklists import controls_on, unfiled_forms
from projections.models.requests import approved_requests, waiting_requests
from projections.status.survey import Survey


def unfiled(survey: Survey) -> Iterator[StatusRow]:
    for form in unfiled_forms(survey.books, survey.period, survey.searched):
        if isinstance(form, Form):
            detail = "; ".join((f"the {form.description} is not marked filed", *form.notes))
            due = due_day(form.day, controls_on(survey.books, form.day))
            todo = step("mark-filed", form.id, ref=Blank("REF"))
            yield StatusRow(
                form.id, form.day, form.table, form.cents, detail, f"it is due by {due}", todo
            )
        else:  # if they are two people, the row can only be accepted
            todo = step("merge-players", form.players[0], form.players[-1], reason=REASON)
            yield StatusRow(form.id, form.day, None, form.cents, form.detail, next=todo)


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
