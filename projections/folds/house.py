"""The casino's settings, its tables and their rules."""

import json

from domain import events as ev
from domain.booking import Booking
from projections.folds.pending import Folds, Pending

_RETIRE = "UPDATE house_tables SET retired_on = ? WHERE table_name = ?"


def _configured(event: ev.CasinoConfigured, booking: Booking, pending: Pending) -> None:
    pending.inserts("casino").append((booking.position, json.dumps(event.settings)))


def _opened(event: ev.TableOpened, booking: Booking, pending: Pending) -> None:
    pending.inserts("house_tables").append(
        (
            *(booking.heading.table, event.game, json.dumps(event.rules)),
            *(int(event.has_fee_box), int(event.has_jackpot)),
            *(event.opening_tray, event.opening_jackpot, booking.heading.posting_day, None),
        )
    )


def _rules_changed(event: ev.RulesChanged, booking: Booking, pending: Pending) -> None:
    change = (booking.position, booking.heading.table, booking.heading.at, json.dumps(event.rules))
    pending.inserts("rule_changes").append(change)


def _retired(_: ev.TableRetired, booking: Booking, pending: Pending) -> None:
    pending.change("house_tables", _RETIRE, booking.heading.day, booking.heading.table)


def _reversed(heading: ev.EntryReversed, _: Booking, pending: Pending) -> None:
    if heading.kind == "retirement":
        pending.change("house_tables", _RETIRE, None, heading.table)


FOLDS: Folds = {
    ev.CasinoConfigured: _configured,
    ev.TableOpened: _opened,
    ev.RulesChanged: _rules_changed,
    ev.TableRetired: _retired,
    ev.EntryReversed: _reversed,
}
