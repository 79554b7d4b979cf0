"""Amounts, cards, ids and actions, cell by cell."""

import pytest

from tests.ledger.reading.helpers import buy_in, hand, house_with, log, row


def amounts(read, *cells, **options):
    text = log(*(buy_in(f'"{cell}"') for cell in cells))
    return [slip.row.amount for slip in read.entries(text, **options)]


@pytest.mark.parametrize(
    ("cell", "cents"),
    [
        *((cell, 500) for cell in ("5", "5.0", "$5.00", "5,00", " $ 5 ", "5.00 USD", "5.0000")),
        *((cell, 100_000) for cell in ("1,000.00", "1 000,00", "1.000,00", "1\u202f000", "1'000")),
        (".5", 50),
        ("0.500", 50),
        ("1,000,000", 100_000_000),
        ("1,000,000,000.00", 100_000_000_000),
    ],
)
def test_amounts(read, cell, cents):
    assert amounts(read, cell) == [cents]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        *((cell, "--decimal-mark") for cell in ("1.000", "1,000", "$12,500")),
        *((cell, "the action gives the direction") for cell in ("-5", "−5", "(5.00)", "5-", "$-5")),
        *((cell, "fraction of a cent") for cell in ("0.005", "5.1234", "1,000.001")),
        *((cell, "is not an amount") for cell in ("NaN", "1e3", "€5", "5.", "$", "1,00,0", "5 5")),
        *((cell, "is not an amount") for cell in ("1_000", "٥", "1,000 000")),
        ("1000000000.01", "over the limit of 1,000,000,000.00"),
        ("9" * 5000, "over the limit of 1,000,000,000.00"),
    ],
    ids=lambda value: value[:20],
)
def test_refused_amounts(read, cell, words):
    assert words in read.message(log(buy_in(f'"{cell}"')))


def test_the_option_settles_the_decimal_mark(read):
    assert amounts(read, "1.000", "1,000", decimal_mark=".") == [100, 100_000]
    assert amounts(read, "1.000", "1,000", decimal_mark=",") == [100_000, 100]


def test_a_later_row_settles_the_decimal_mark(read):
    assert amounts(read, "1,000", "0.50") == [100_000, 50]
    assert read.notices == ["took the point as the decimal mark, as other rows show"]
    assert amounts(read, "1.000", "0,50") == [100_000, 50]


def test_a_file_with_both_marks_settles_nothing(read):
    assert "line 3: '1,000'" in read.message(log(buy_in(), buy_in('"1,000"'), buy_in('"5,50"')))


@pytest.mark.parametrize(
    ("cell", "stored"),
    [
        *((cell, "A 2 3") for cell in ("A-2-3", "a,2,3", "Ace  two 3", " A, 2, 3 ")),
        ("A♠ 2♥️", "As 2h"),
        ("10s 10 t AH joker x", "Ts T T Ah X X"),
        ("Queen of Clubs", "Qc"),
    ],
)
def test_cards(read, cell, stored):
    [entry] = read.entries(log(row("deal", "P1", "", f'"{cell}"'), row("end")))
    assert entry.rows[0].cards == stored


@pytest.mark.parametrize("cell", ["1", "11", "A23", "Az", "Xh", "/", "A ♠"])
def test_refused_cards(read, cell):
    assert "is not a card" in read.message(log(row("deal", "P1", "", cell), row("end")))


def test_cards_that_became_a_date(read):
    assert "made a date" in read.message(log(row("deal", "P1", "", "2/3/2004"), row("end")))


@pytest.mark.parametrize(
    ("cell", "stored"),
    [
        (" Jose\u0301 ", "José"),
        ("ANON:2", "anon:2"),
        ("Anonyme", "Anonyme"),
        ("=SUM(A1)", "=SUM(A1)"),
        ("1001.0", "1001"),
        ("x" * 64, "x" * 64),
    ],
)
def test_players(read, cell, stored):
    assert read.entries(log(buy_in(player=cell)))[0].row.player == stored


@pytest.mark.parametrize(
    ("cell", "words"),
    [("1.9143E+18", "digits are lost"), ("x" * 65, "limit of 64"), ("P\0001", "NUL")],
)
def test_refused_ids(read, cell, words):
    assert words in read.message(log(buy_in(player=cell)))
    assert words in read.message(log(*hand(cell)))


@pytest.mark.parametrize(
    ("cell", "action"),
    [
        *((cell, "buy-in") for cell in ("Buy In", "buy_in", " BUYIN ")),
        ("play", "bet"),
        ("Dynamite Bet", "jackpot-bet"),
        ("collection", "fee"),
    ],
)
def test_actions(read, cell, action):
    first = read.entries(log(row(cell, "P1", "5"), row("void")))[0]
    assert (first.row if action == "buy-in" else first.rows[0]).action == action


def test_a_vendors_actions_may_differ_only_in_a_sign(read):
    house = house_with(actions={"CHIPS+": "fill", "CHIPS-": "credit"})
    text = log(*(row(name, "", "5", hand="") for name in ("chips-", "chips+", "fill")))
    assert [slip.row.action for slip in read.entries(text, house)] == ["credit", "fill", "fill"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (row("antee", "P1", "5"), "unknown action 'antee'; did you mean ante?"),
        (row("bet", "P1", "5", table="CD01"), "unknown table CD01; did you mean CD1?"),
        (row("bet", "P1"), "bet needs an amount"),
        (row("bet", "", "5"), "bet needs a player"),
        (row("bet", "P1", "5", "A"), "bet cannot have cards"),
        (row("bet", "P1", "5", hand=""), "the row has no hand id"),
        (row("bet", "P1", "5", table=""), "the row has no table"),
        (row("deal", "P1"), "deal needs cards"),
        (row("fold", "P1", "5"), "fold cannot have an amount"),
        (row("draw", "P1", "", "A"), "draw needs an amount"),
        (row("draw", "Dealer", "1", "A"), "the dealer's draw cannot have an amount"),
    ],
)
def test_a_bad_step_rejects_its_hand_with_one_message(read, line, cause):
    ante, end = hand()
    bad, good = read.entries(log(ante, line, end, *hand("2")))
    assert [(p.file, p.line, p.text, p.cause) for p in bad.problems] == [
        ("play.csv", 3, line, cause)
    ]
    assert len(bad.rows) == 3
    assert good.label == "2"


def test_a_needless_zero_is_an_empty_cell(read):
    [entry] = read.entries(log(row("fold", "P1", "0.00"), row("payout", "P1", "0"), row("end")))
    assert [step.amount for step in entry.rows] == [None, 0, None]


def test_a_cash_outs_table_and_hand_are_ignored_with_notices(read):
    assert read.entries(log(row("cash-out", "P1", "5")))[0].table == ""
    assert read.notices == [
        "ignored the hand id on cash-out rows",
        "ignored the table on cash-out rows",
    ]
