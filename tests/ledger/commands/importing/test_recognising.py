"""Nothing is booked twice for being saved, read or timed otherwise, and nothing new is lost."""

import zoneinfo
from importlib.resources import files

import pytest

from domain.steps import step, steps_in
from ledger import Ledger, Refused
from tests.ledger.commands.importing import misread
from tests.ledger.commands.importing.misread import HEADER, HOUSE
from tests.ledger.reading.forms import workbook
from tests.releases.archives import restored
from tests.support import ON_BOTH, SIGNED, figures, refused


@pytest.fixture
def saved(tmp_path):
    def save(*lines, header=HEADER):
        path = tmp_path / "saved.csv"
        path.write_text("\n".join((header, *lines, "")), encoding="utf-8")
        return path

    return save


@pytest.fixture
def released(tmp_path):
    with restored("misread", tmp_path / "released.db") as ledger:
        yield ledger


def as_booked(folder, name):
    """The very bytes that release 1 was given."""
    (folder / "again.csv").write_bytes(misread.FILES[name][0].encode())
    return folder / "again.csv"


def tally(result):
    return result.hands + result.slips + result.counts, result.duplicates


@ON_BOTH
def test_what_release_1_misread_is_still_a_duplicate(target, tmp_path):
    with restored("misread", target) as released:
        for name, (_, entries, settling) in misread.FILES.items():
            for options in ({}, settling):
                result = released.import_files(as_booked(tmp_path, name), **options)
                assert (name, *tally(result)) == (name, 0, entries)


def test_a_misread_file_that_was_since_cleaned_or_has_grown(released, saved):
    cleaned = (
        "2026-03-02 20:00:01,CD1,,buy-in,00417,12,12",
        "2026-03-03 20:00:01,CD1,,buy-in,Di,14,",
    )
    assert tally(released.import_files(saved(*cleaned))) == (0, 2)
    text = misread.FILES["placeholder"][0]
    twice = saved(text.splitlines()[1], header=text)
    assert [tally(released.import_files(twice)) for _ in range(2)] == [(1, 1), (0, 2)]


@pytest.mark.parametrize("name", misread.FILES)
def test_a_misread_file_that_returns_changed_and_renamed_books_nothing_twice(
    released, saved, tmp_path, name
):
    text, _, settling = misread.FILES[name]
    header, *lines = text.replace("#N/A", "Bob").replace("Ã©", "é").splitlines()
    path = saved("", *(line.replace("#REF!", "R7") for line in lines), header=header)
    again = released.import_files(path, rejects=tmp_path / "r.csv", **settling)
    assert tally(again)[0] == 0


def test_the_ways_out_of_a_doubt_about_a_misread_row(released, saved):
    header, line = misread.FILES["zone"][0].splitlines()
    path = saved(line, line, header=header)
    with refused(released, "which an earlier release booked from zone.csv, line 2"):
        released.import_files(path)
    assert tally(released.import_files(path, misread_rows="book", dry_run=True)) == (2, 0)
    assert tally(released.import_files(path, misread_rows="skip", dry_run=True)) == (1, 1)
    [tip] = released.entries(day="2026-03-11")
    released.reverse(tip["entry"], **SIGNED)
    assert tally(released.import_files(path)) == (2, 0)


def test_rows_that_differ_in_what_no_reading_changes_are_new(released, saved):
    path = saved(
        "2026-03-12 08:00:01,CD1,,tip,Flo,2,",
        "2026-03-12 08:00:01,CD1,,tip,Gus,3,",
        "2026-03-12 08:00:02,CD1,,tip,Gus,2,",
        "2026-03-12 08:05:01,CD1,,tip,Gus,2,",
        "2026-03-12 08:00:01,DY1,,tip,Gus,2,",
    )
    assert tally(released.import_files(path)) == (5, 0)


def test_a_row_that_this_release_booked_puts_none_in_doubt(released, saved, log_in):
    log_in("kim")  # which the first write notes, as no earlier release did
    for hour in ("20", "14"):
        assert tally(released.import_files(saved(f"2026-03-20 {hour}:00,CD1,,fill,,500,"))) == (
            1,
            0,
        )


def test_a_player_of_release_1_stays_one_person(released, saved):
    path = saved(
        "2026-03-20 20:00:00,CD1,,buy-in,O'Day,100,", "2026-03-20 20:00,CD1,,buy-in,1417,1,"
    )
    assert [tally(released.import_files(path)) for _ in range(2)] == [(2, 0), (0, 2)]
    buy_ins = figures(released.balances("players"), "buy_ins")
    assert (buy_ins["O’Day"], buy_ins["1,417"]) == ("111.00", "13.00")


def test_a_misread_entry_is_put_right_by_reversing_and_rebooking(released, tmp_path):
    path = as_booked(tmp_path, "utc")
    released.reverse(entry="hand/cd1/2026-03-10/3", **SIGNED)
    assert tally(released.import_files(path)) == (0, 2)
    assert tally(released.import_files(path, rebook=True, **SIGNED)) == (1, 1)
    assert tally(released.import_files(path)) == (0, 2)


def test_a_file_read_in_the_wrong_order_is_mended_by_reversing(sqlite_ledger, saved):
    path = saved("03/04/2026 20:00,CD1,,fill,,9,F1", "03/04/2026 20:00,CD1,,tip,Al,5,")
    sqlite_ledger.import_files(path, date_order="dmy")
    assert tally(sqlite_ledger.import_files(path, date_order="mdy")) == (0, 2)
    sqlite_ledger.reverse(entry="fill/f1", **SIGNED)
    assert tally(sqlite_ledger.import_files(path, date_order="dmy")) == (0, 2)
    assert tally(sqlite_ledger.import_files(path, date_order="mdy")) == (1, 1)


def test_two_sheets_of_one_workbook_share_no_lines(sqlite_ledger, tmp_path):
    names, path = ["time", "table", "action", "amount"], tmp_path / "week.xlsx"
    days = {"Mon": "2026-03-02 20:00", "Tue": "2026-03-03 20:00"}
    path.write_bytes(workbook({tab: [names, [at, "CD1", "fill", 5]] for tab, at in days.items()}))
    assert [tally(sqlite_ledger.import_files(path, sheet=tab)) for tab in days] == [(1, 0)] * 2


def test_like_slips_of_two_signers_are_never_one_in_silence(sqlite_ledger, saved):
    def window(signer, ref=""):
        line = f"2026-03-01 12:00,,,cash-out,Ann,6000,{ref},{signer}"
        return saved(line, header=f"{HEADER},signed_by")

    sqlite_ledger.import_files(window("Kim"))
    assert tally(sqlite_ledger.import_files(window("KIM"))) == (0, 1)
    assert (
        "no ref that match slips from another" in sqlite_ledger.import_files(window("")).notices[0]
    )
    with refused(sqlite_ledger, "Lou signed here, and Kim there"):
        sqlite_ledger.import_files(window("Lou"))
    assert tally(sqlite_ledger.import_files(window("Lou", "C2"))) == (1, 0)


def test_the_same_night_a_day_later_is_no_duplicate(sqlite_ledger, saved):
    text = misread.FILES["gaming"][0].replace("G1", "")
    for day in ("03-20", "03-21", "03-19"):
        path = saved(header=text.replace("03-06", day))
        assert tally(sqlite_ledger.import_files(path, dates="gaming")) == (4, 0)


@ON_BOTH
def test_rows_that_lost_their_seconds(ledger, saved):
    hand = "{0},CD1,1,ante,Al,5,\n{1},CD1,1,void,,,\n{0},CD1,,fill,,9,F1"
    tip = "{},CD1,,tip,Al,5,"
    whole, cut = (
        ("2026-03-01 20:00:17", "2026-03-01 20:01:42"),
        ("3/1/2026 20:00", "3/1/2026 20:01"),
    )
    ledger.import_files(saved(hand.format(*whole), tip.format(whole[0])))
    result = ledger.import_files(saved(hand.format(*cut)), date_order="mdy")
    assert tally(result) == (0, 2)
    assert "seconds lost" in result.notices[-1]
    with refused(ledger, "booked at 20:00:17, with the seconds lost here"):
        ledger.import_files(saved(tip.format(cut[0])), date_order="mdy")
    both = saved(tip.format("2026-03-01 20:00:00"), tip.format(whole[0]))
    assert tally(ledger.import_files(both)) == (1, 1)


def test_a_slip_that_was_exported_again_otherwise(sqlite_ledger, saved):
    at = "2026-03-01 20:00:17"
    sqlite_ledger.import_files(saved(f"{at},CD1,,tip,007,5,", f"{at}.750,CD1,,fill,,9,F-1"))
    for line in (
        f"{at},CD1,,tip,7,5,",
        f"{at},CD1,,tip,007,5,T1",
        f"{at}.750,CD1,,fill,,9,F1",
        "2026-03-01 20:00:18,CD1,,fill,,9,",
    ):
        with refused(sqlite_ledger, "this seems to be"):
            sqlite_ledger.import_files(saved(line))
    rounded = "2026-03-01 20:00:18,CD1,,fill,,9,F-1"
    others = f"{at}.750,CD1,,fill,,9,F-2", "2026-03-01 20:00:40,CD1,,tip,007,5,"
    assert tally(sqlite_ledger.import_files(saved(rounded, *others))) == (2, 1)


def test_the_file_with_seconds_comes_second(sqlite_ledger, saved):
    sqlite_ledger.import_files(saved("2026-03-01 20:00,CD1,,tip,Al,5,"))
    with refused(sqlite_ledger, "with the seconds lost there"):
        sqlite_ledger.import_files(saved("2026-03-01 20:00:17,CD1,,tip,Al,5,"))


@pytest.fixture
def vancouver_as(tmp_path):
    """Gives this machine time-zone data in which Vancouver keeps another place's time."""

    def install(other):
        (tmp_path / "America").mkdir(exist_ok=True)
        rules = files("tzdata.zoneinfo.America").joinpath(other).read_bytes()
        (tmp_path / "America/Vancouver").write_bytes(rules)
        zoneinfo.reset_tzpath([tmp_path])
        zoneinfo.ZoneInfo.clear_cache(only_keys=["America/Vancouver"])

    yield install
    zoneinfo.reset_tzpath()
    zoneinfo.ZoneInfo.clear_cache(only_keys=["America/Vancouver"])


@pytest.mark.parametrize("machines", [("Los_Angeles", "Phoenix"), ("Phoenix", "Los_Angeles")])
@pytest.mark.parametrize("zone", ["", "Z"])
def test_machines_whose_time_zone_data_differ(tmp_path, saved, vancouver_as, machines, zone):
    (tmp_path / "house.toml").write_text(HOUSE.replace("Los_Angeles", "Vancouver"))
    rows = [
        f"2026-12-01 {time}{zone},CD1,{rest}"
        for time, rest in (
            ("13:30:00", ",tip,Al,5,"),  # as an instant, on either side of the day's start
            ("13:30:00", "2,ante,Al,5,"),
            ("13:30:09", "2,void,,,"),
            ("20:00:00", ",tip,Al,5,"),
            ("20:00:00", ",fill,,5,F1"),
            ("20:00:00", "1,ante,Al,5,"),
            ("20:00:09", "1,void,,,"),
        )
    ]
    an_hour_off = [f"2026-12-01 {hour}:00:00{zone},CD1,,tip,Al,5," for hour in (19, 21)]
    tallies = []
    for machine, lines in zip(machines, (rows, rows + an_hour_off), strict=True):
        vancouver_as(machine)
        with Ledger(tmp_path / "pitledger.db", by="Ana") as ledger:
            ledger.setup(tmp_path / "house.toml")
            tallies.append(tally(ledger.import_files(saved(*lines))))
    assert tallies == [(5, 0), (2, 5)]


def test_the_repeated_autumn_hour_is_two_hours(sqlite_ledger, saved):
    for offset in ("-07:00", "-08:00"):
        path = saved(f"2026-11-01 01:30:00{offset},CD1,,tip,Al,5,")
        assert tally(sqlite_ledger.import_files(path)) == (1, 0)


@pytest.mark.parametrize(
    ("scope", "other"), [("day", "2026-03-02 20:00,CD1"), ("table", "2026-03-01 20:00,DY1")]
)
@ON_BOTH
def test_refs_that_start_again(set_up, saved, scope, other):
    first, second = (f"{place},,buy-in,Al,100,1" for place in ("2026-03-01 20:00,CD1", other))
    ledger = set_up(HOUSE)
    ledger.import_files(saved(first))
    with pytest.raises(Refused, match=f'refs_unique_by = "{scope}"') as error:
        ledger.import_files(saved(second))
    assert "reverse" not in str(error.value)
    set_up(HOUSE.replace("[casino]", f'[casino]\nrefs_unique_by = "{scope}"'))
    assert tally(ledger.import_files(saved(first, second))) == (1, 1)
    for line in (first, second):
        with refused(ledger, "amount is 200.00 here and was 100.00"):
            ledger.import_files(saved(line.replace("100", "200")))
    set_up(HOUSE.replace("[casino]", '[casino]\nrefs_unique_by = "table-day"'))
    assert tally(ledger.import_files(saved(first, second))) == (0, 2)
    assert tally(set_up(HOUSE).import_files(saved(first, second))) == (0, 2)


@ON_BOTH
def test_numbers_that_differ_in_leading_zeros_are_pointed_out(ledger, saved):
    ledger.import_files(saved("2026-03-01 20:00,CD1,,tip,00417,5,"))
    lines = (f"2026-03-01 21:00,CD1,,tip,{name},5," for name in ("417", "4170"))
    [notice] = ledger.import_files(saved(*lines)).notices
    assert steps_in(notice) == [step("merge-players", "417", "00417")]


@ON_BOTH
def test_a_stray_day_is_pointed_out(ledger, saved):
    def notices(*days):
        return ledger.import_files(saved(*(f"{day} 20:00,CD1,,tip,Al,5," for day in days))).notices

    [far] = notices("2026-03-01", "2025-03-02", "2026-03-03")
    assert "line 3: gaming day 2025-03-02 (2025-03-02 20:00) is far from the ledger's" in far
    assert notices("2026-04-01") == []
    assert "years from today" in notices("1999-01-01")[0]
