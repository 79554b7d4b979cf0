from dataclasses import replace
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from domain.steps import step, words
from ledger.formats.command_line import as_typed
from ledger.formats.screen import Screen
from ledger.formats.table import table_text
from ledger.formats.text import width_of
from projections.report import Column, money, tabulate
from tests.ledger.formats.samples import HOSTILE, by_day, every_kind, players, texts

ASCII = Screen(encoding="ascii")
REASON = "the dealer paid the bet twice and the floor took it back on the next hand of the night"


def widest(text):
    return max(map(width_of, text.splitlines()))


def test_a_table_has_a_title_aligned_columns_totals_and_notes():
    assert table_text(every_kind(), ASCII).splitlines() == [
        "Win: March",
        "",
        "table   day         at                              win    hold  closed",
        "------  ----------  -------------------------  --------  ------  ------",
        "007     2026-03-01  2026-03-01T20:15:00-08:00    -12.50  18.25%  yes",
        r"Zo\xeb  2026-03-02  -                          1,000.00       -  no",
        "------  ----------  -------------------------  --------  ------  ------",
        "Total                                            987.50",
        "",
        "Hold is win over drop.",
    ]


def test_subtotals_group_the_rows_and_a_ratio_is_of_the_sums_that_are_known():
    assert table_text(by_day(), ASCII).splitlines()[2:] == [
        "day         table     win  counted    hold",
        "----------  -----  ------  -------  ------",
        "2026-03-01  BJ1     10.00   100.00  10.00%",
        "2026-03-02  BJ1     90.00   300.00  30.00%",
        "Subtotal    BJ1    100.00   400.00  25.00%",
        "",
        "2026-03-01  BJ2     50.00   100.00  50.00%",
        "2026-03-02  BJ2      7.00        -       -",
        "Subtotal    BJ2     57.00   100.00  50.00%",
        "----------  -----  ------  -------  ------",
        "Total              157.00   500.00  30.00%",
    ]


def test_no_subtotal_repeats_a_row_or_the_total():
    report = by_day()
    for rows in (report.rows[:2], report.rows[::2]):
        assert "Subtotal" not in table_text(replace(report, rows=rows))


def test_the_least_of_the_minor_columns_go_first_and_empty_ones_before_them():
    columns = [
        Column("table"),
        money("nil", minor=1),
        money("late", minor=2),
        money("win", minor=1),
    ]
    report = tabulate("", columns, [["CD1", 0, 100, 200]])
    assert table_text(report, Screen(11)).split()[:2] == ["table", "win"]
    assert table_text(report, Screen(17)).split()[:3] == ["table", "late", "win"]


def test_prose_and_the_next_command_go_under_their_row_when_the_line_is_short():
    accept = step("accept", "variance/Pit 1/2026-03-01", reason="REASON", approved_by="NAME")
    command = as_typed(words(accept))
    columns = [Column("table"), Column("detail", below=True), Column("next"), money("amount")]
    report = tabulate("", columns, [["Pit 1", "the tray is short", command, 500]])
    assert table_text(report).splitlines()[2:] == [
        "Pit 1    5.00",
        "    the tray is short",
        f"    {command}",
    ]
    assert len(table_text(report, Screen(140)).splitlines()) == 3


def test_one_row_needs_no_totals_and_no_rows_need_no_header():
    assert "Total" not in table_text(players(["P1"]))
    assert table_text(players([])) == "Player balances\n\nNothing to report.\n"


def test_headings_wrap_before_anything_is_left_out():
    report = tabulate("", [Column("table"), money("counted_win", minor=True)], [["CD1", 500]])
    assert table_text(report, Screen(15, "ascii")).splitlines() == [
        "       counted",
        "table      win",
        "-----  -------",
        "CD1       5.00",
    ]


def test_only_as_many_minor_columns_are_left_out_as_must_be():
    text = table_text(players(minor=("fees", "tips")), Screen(100))
    assert "Left out to fit: tips." in text
    assert text.count("P1") == 1


def test_panels_repeat_the_id_and_take_back_the_minor_columns():
    text = table_text(players(minor=("tips",)))
    assert text.count("P1") == text.count("Total") == 2
    assert "tips" in text
    assert "Left out" not in text


def test_panels_repeat_as_many_columns_as_tell_the_rows_apart():
    columns = [Column("day", "day"), Column("table"), Column("game")]
    columns += [money(f"sum_{number}") for number in range(8)]
    rows = [["2026-03-01", table, "dynamite", *[100_000_00] * 8] for table in ("DY1", "DY2")]
    text = table_text(tabulate("Games", columns, rows))
    assert text.count("2026-03-01  DY2") == 2
    assert text.count("dynamite") == len(rows)


def test_rows_are_numbered_when_their_ids_are_too_long_to_repeat():
    name = " ".join(["Maria"] * 10)
    text = table_text(players([name, "P2"]))
    assert text.count(name) == 1
    assert text.count("\n  2  ") == text.count("\nrow  ") > 1
    assert widest(text) <= 80


def test_prose_wraps_and_an_id_with_spaces_does_not():
    name = "Maria de los Angeles Fernandez Ruiz"
    text = table_text(tabulate("", [Column("player"), Column("reason")], [[name, REASON]]))
    assert " ".join(text.split()).endswith(f"{name} {REASON}")
    assert name in text
    assert widest(text) <= 80


def test_wide_characters_keep_the_columns_straight():
    lines = table_text(players(["山田太郎", "Zoë"], cents=500)).splitlines()[2:]
    assert len(set(map(width_of, lines))) == 1


def test_money_in_a_text_column_is_aligned_and_positions_can_be_typed_back():
    columns = [Column("position", "count"), Column("expected")]
    report = tabulate("", columns, [[12345, Decimal("1250.00")], [7, Decimal("-0.00")]])
    assert table_text(report).splitlines()[2:] == ["   12345  1,250.00", "       7      0.00"]


def test_hostile_text_stays_on_its_line():
    lines = table_text(texts(HOSTILE)).split("\n")
    assert len(lines) == len(HOSTILE) + 5
    assert all(line.isprintable() for line in lines)


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(40, 160), st.integers(0, 10**11), st.integers(1, 30))
def test_every_figure_is_whole_and_within_the_width(width, cents, id_length):
    report = players(["x" * id_length, "P2"], cents)
    text = table_text(report, Screen(width))
    figures = {f"{value:,}" for value in report.totals.values()}
    assert figures | {"x" * id_length} <= set(text.split())
    assert widest(text) <= width


def test_the_longest_id_fits_even_behind_a_long_key():
    rows = [[f"hand/cd1/2026-03-01/{hand}", "x" * 64] for hand in (1, 2)]
    text = table_text(tabulate("", [Column("entry"), Column("player")], rows))
    assert text.count("x" * 64) == len(rows)
    assert widest(text) <= 80


def test_a_column_in_which_nothing_is_known_has_no_total():
    columns = [Column("table"), money("win"), money("counted")]
    report = tabulate("Win", columns, [("BJ1", 100, None), ("BJ2", 250, None)])
    assert table_text(report, ASCII).splitlines()[-1].split() == ["Total", "3.50"]
