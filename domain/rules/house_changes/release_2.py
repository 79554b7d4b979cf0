"""The settings as release 2 stored them, so that its waiting `setup` requests can be approved."""

from dataclasses import asdict
from typing import Any

from domain import events as ev
from domain.booking import Booking
from domain.house.casino import Casino

_KEYS = (
    "name timezone day_starts date_order dates refs_unique_by shifts controls columns actions"
    " tenders marks tax accounts cage credit"
)
_KEYS_OF_SECTIONS = {
    "controls": "strict variance_threshold currency_report cash_log jackpot_record w2g_minimum"
    " w2g_minimum_before_2026 w2g_minimum_from w2g_multiple hold_alert_points base_hold",
    "tax": "brackets",
    "cage": "opening_cash opening_chips opens_on",
}


def as_release_2_stored(casino: Casino, *, is_strict: bool) -> dict[str, Any]:
    today = asdict(casino)
    today["controls"]["strict"] = is_strict
    for section, keys in _KEYS_OF_SECTIONS.items():
        today[section] = today[section] and {key: today[section][key] for key in keys.split()}
    return {key: today[key] for key in _KEYS.split()}


def is_after_release_1(booking: Booking) -> bool:
    """Whether these are settings that release 1 could not have stored."""
    return any(
        isinstance(event, ev.CasinoConfigured) and "shifts" in event.settings
        for event in booking.events
    )


def is_by_release_3(booking: Booking) -> bool:
    """Whether no earlier release could have made this booking, and so none made any after it.

    Every ledger that release 3 sets up starts with such a booking, and each of its closes is one.
    """
    return bool(booking.types & {ev.LoginNoted, ev.StatusAnswered}) or any(
        isinstance(event, ev.CasinoConfigured) and not event.settings.keys() <= {*_KEYS.split()}
        for event in booking.events
    )
