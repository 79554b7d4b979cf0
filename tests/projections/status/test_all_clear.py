"""The command, the night's job and the page agree on what needs a person."""

import random
from pathlib import Path

import pytest

from domain.rules.status.kinds import STATUS_KINDS
from ledger import Ledger
from tests.ledger.commands.approvals.staff import both_sign, by, hire, write_house
from tests.projections.reports.casino import count
from tests.projections.status.month import DAYS, PLANTS, Month, house, listed, typed
from tests.support import ON_BOTH, SIGNED, sign_off, slip

CLEAR = "Nothing needs a person."


def page_of(cli):
    assert cli("report", "html", "--output", "page.html").code == 0
    return Path("page.html").read_text(encoding="utf-8")


@ON_BOTH
def test_each_database_finds_every_kind_at_once(set_up, target):
    month = Month()
    planted = ("not-counted", "slip-gap", "variance", "finding", "silent-table")
    for kind, day in zip(planted, DAYS, strict=False):
        PLANTS[kind](month, day)
    PLANTS["worklist"](month, DAYS[-1])
    PLANTS["impossible-balance"](month, DAYS[-1])
    ledger = month.book(set_up(house()))
    sign_off(ledger, DAYS[0])
    ledger.book([count(DAYS[0], "CD1", fees="0.40")])
    ledger.book([slip("1970-01-02 12:00", "cash-out", "5", player="P3")])
    assert set(listed(ledger)) == PLANTS.keys() - {"not-counted"}
    if not target.startswith("postgresql"):  # the tests below leave out the days' reports
        night = ledger.nightly()
        assert (night.problems, night.reported[-len(DAYS) :]) == ([], DAYS)
    ledger.close_day(DAYS[-1], through=True, accept=listed(ledger, "id"), **SIGNED)
    assert listed(ledger) == []


@pytest.mark.parametrize("kind", PLANTS)
def test_all_three_name_it_until_it_is_answered(kind, set_up, cli, no_daily_reports):
    month = Month()
    amount = PLANTS[kind](month, random.Random(kind).choice(DAYS[1:]))
    ledger = month.book(set_up(house()))

    status = cli("status", "--format", "json")
    [row] = status.json
    assert (status.code, row["kind"], row["amount"]) == (1, kind, amount)
    assert row in cli("status", "--day", row["day"], "--format", "json").json
    assert cli("reconcile", "--day", row["day"]).code == 1
    night = ledger.nightly()
    assert (night.exit_code, night.status) == (1, list(ledger.status()))
    assert night.verdict == f"Needs a person: 1 {STATUS_KINDS[kind].one}."
    page = page_of(cli)
    assert f'data-kind="{kind}"' in page
    assert CLEAR not in page
    if not kind.startswith("late"):
        closing = cli("close-day", DAYS[-1], "--through", "--approved-by", "Lee")
        assert closing.code == 2
        assert STATUS_KINDS[kind].one in closing.err

    assert cli(*typed(row["next"])).code in (0, 1)
    for name in listed(ledger, "id"):  # its next command may only have explained it
        assert cli("accept", name, "--reason", "looked into", "--approved-by", "Lee").code == 0

    status, night = cli("status"), ledger.nightly(close=True, approved_by="Lee")
    assert (status.code, night.exit_code, night.status) == (0, 0, [])
    assert all(CLEAR in text for text in (status.out, page_of(cli)))
    assert not ledger.days(only_open=True, last=DAYS[-1]).rows
    ledger.verify()


def test_requests_are_listed_and_a_close_does_not_wait_for_itself(set_up, cli, no_daily_reports):
    month = Month()
    PLANTS["variance"](month, DAYS[0])
    month.book(set_up(house()))
    for name in ("ana", "lee"):
        Ledger.keygen(name)
    set_up(
        house() + '[staff.Ana]\nkey = "ana.pub"\n[staff.Lee]\nkey = "lee.pub"\napproves = true\n',
        **SIGNED,
    )

    def rows():
        return cli("status", "--format", "json").json

    def follow(row, key):
        return cli(*(key if word == "KEY" else word for word in typed(row["next"]))).code

    assert follow(rows()[0], "ana.key") == 0  # it only investigates
    assert cli("accept", rows()[0]["id"], "--reason", "recounted", *by("ana")).code == 1
    variance, request = rows()
    assert (variance["kind"], request["kind"], request["day"]) == ("variance", "request", DAYS[0])
    assert 'data-kind="request"' in page_of(cli)
    assert cli("accept", request["id"], "--reason", "fine", *by("lee")).code == 2
    assert follow(request, "lee.key") == 0

    for _ in range(2):
        night = cli("nightly", "--close", *by("ana"), "--format", "json")
        assert (night.code, [row["day"] for row in night.json["status"]]) == (1, DAYS)
        assert all(day["request"] for day in night.json["days"])
    assert [follow(row, "lee.key") for row in rows()] == [0] * len(DAYS)
    assert all(CLEAR in text for text in (cli("status").out, cli("nightly").out, page_of(cli)))
    assert cli("verify").code == 0


def test_a_recovery_of_keys_is_listed_until_it_is_accepted(cli):
    hire(cli)
    new = {"asker": "eve", "approver": "zed"}
    house_file = write_house({"Eve": False, "Zed": True})
    both_sign(cli, "recover-staff", house_file, "--reason", "lost", **new)
    [row] = cli("status", "--format", "json").json
    assert row["kind"] == "key-recovery"
    both_sign(cli, "accept", row["id"], "--reason", "the auditor knows", **new)
    assert cli("status").code == 0
