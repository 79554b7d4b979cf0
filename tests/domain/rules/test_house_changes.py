"""What `setup` records: given a house, when its file changes, then these changes or faults."""

import tomllib
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from msgspec import structs

from domain import events as ev
from domain.calendar import BEGINNING
from domain.house.dating import SettingChange
from domain.house.house_file import read_house
from domain.rules.house_changes import decide_setup
from domain.rules.house_changes.setup import Setup
from domain.rules.revenue.tax import brackets_for

TAX = "[tax]\nbrackets = [[0, 3.5], [50000, 4.5]]"
POKER = '[tables.P1]\ngame = "poker"\nrake_percent = 5\n'
CLOSED_TO_MARCH_9 = {
    "first_open_day": "2026-03-10",
    "first_day_never_closed": "2026-03-10",
    "review_day": "2026-03-10",
}


def house(text=""):
    document = tomllib.loads(f'[casino]\ntimezone = "UTC"\n{text}', parse_float=Decimal)
    made, faults = read_house(document)
    assert not faults
    return made


def planned(known, path, day, value, latest):
    earlier = [change for history in known.setting_histories.values() for change in history]
    return structs.replace(
        house(latest), setting_changes=(*earlier, SettingChange(path, day, value))
    )


def decided(known, text, start=None, **facts):
    moment = start and datetime.fromisoformat(f"{start} 06:00Z")
    now = datetime(2026, 3, 12, 12, tzinfo=UTC)
    setup = Setup(house=house(text), known=known, now=now, applies_from=moment)
    return decide_setup(replace(setup, **(CLOSED_TO_MARCH_9 | facts)))


def booked(kind, changes):
    events = (event for change in changes if change.draft for event in change.draft.events)
    return [event for event in events if isinstance(event, kind)]


@pytest.mark.parametrize(
    ("old", "new", "start", "first_day"),
    [
        ("", "[controls]\ncash_log = 100", None, "2026-03-10"),
        ("", "[credit]\nP1 = 100", "2026-04-15", "2026-04-15"),
        (TAX, TAX.replace("4.5", "6"), None, "2026-03-01"),
        (TAX, TAX.replace("4.5", "6"), "2026-04-01", "2026-04-01"),
        (TAX, TAX.replace("4.5", "6"), "2026-12-02", "2027-01-01"),
        ("", TAX, None, BEGINNING),
        ("", '[accounts]\n"Revenue:Fees" = "4010"', None, BEGINNING),
    ],
)
def test_when_a_change_starts(old, new, start, first_day):
    changes, faults = decided(house(old), new, start)
    assert ([dated.day for dated in booked(ev.SettingDated, changes)], faults) == ([first_day], [])


@pytest.mark.parametrize(
    ("new", "start", "cause"),
    [
        (f"{TAX}\n[controls]\ncash_log = 1", "2026-03-09", "that day is closed"),
        (TAX.replace("4.5", "6"), "2026-02-01", "keeps its rates for good"),
    ],
)
def test_nothing_starts_in_what_is_closed(new, start, cause):
    [fault] = decided(house(TAX), new, start)[1]
    assert cause in fault.cause


def test_a_planned_change_keeps_its_day_when_its_neighbour_changes():
    known = planned(house(), ("credit", "P1"), "2026-05-01", 100_00, "[credit]\nP1 = 100")
    changes, _ = decided(known, "[credit]\nP1 = 100\nP2 = 7")
    assert booked(ev.SettingDated, changes) == [
        ev.SettingDated(path=("credit", "P2"), day="2026-03-10")
    ]
    assert "Not in force until 2026-05-01" in changes[-1].summary
    sooner, _ = decided(known, "[credit]\nP1 = 100", "2026-04-01")
    assert [dated.day for dated in booked(ev.SettingDated, sooner)] == ["2026-04-01"]


def test_a_month_has_the_brackets_of_its_first_day():
    known = planned(house(TAX), ("tax", "brackets"), "2026-05-01", [[0, 60_000]], "")
    assert brackets_for(known, "2026-04") == [[0, 35_000], [50_000_00, 45_000]]
    assert brackets_for(known, "2026-05") == [[0, 60_000]]


@pytest.mark.parametrize(
    ("tight", "loose"),
    [
        ("", "[controls]\nvariance_threshold = 1"),
        ("", "[controls]\ncurrency_report = 10001"),
        ("", "[controls]\nw2g_multiple = 301"),
        ("[credit]\nP1 = 5", "[credit]\nP1 = 6"),
        ("[credit]\nP1 = 5", ""),
        (TAX, TAX.replace("4.5", "4.4")),
        (TAX, TAX.replace("50000", "50001")),
        (TAX, ""),
        ("", '[marks]\nStatus = { VOID = "skip" }'),
        (POKER + "rake_cap = 4", POKER),
        (POKER, POKER + 'log = "none"'),
    ],
)
def test_only_the_looser_way_waits_for_a_second_person(tight, loose):
    def loosened(old, new, **facts):
        return len(booked(ev.ControlLoosened, decided(house(old), new, **facts)[0]))

    assert (loosened(tight, loose), loosened(loose, tight)) == (1, 0)
    assert loosened(tight, loose, review_day=None) == 0


def test_brackets_that_take_less_only_from_a_large_month_are_looser():
    changes, _ = decided(house(TAX), "[tax]\nbrackets = [[0, 9], [900000, 4]]")
    assert len(booked(ev.ControlLoosened, changes)) == 1
