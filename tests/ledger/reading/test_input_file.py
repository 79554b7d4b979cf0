"""Whole text files: their encodings, layouts and limits."""

import gzip
import hashlib
import io
import json

import pytest

from domain.entries.entries import Hand, Row, Slip, Source
from domain.problems import Refused
from ledger.reading import InputFile, ReadOptions
from tests.ledger.reading.helpers import (
    AT,
    EXAMPLE,
    HEADER,
    HOUSE,
    buy_in,
    hand,
    house_with,
    log,
    row,
)

CLEAN = log(buy_in(player="José"), *hand())
AMOUNT_LAST = "time,table,hand,action,player,amount"


def test_the_clean_form(read):
    entries = read.entries(CLEAN)
    at = "2026-03-01T20:00:00-08:00"
    source = Source("play.csv", hashlib.sha256(CLEAN.encode()).hexdigest())
    steps = [Row(at, "ante", "P1", 500, line=3), Row(at, "end", line=4)]
    assert entries == [
        Slip(source, "CD1", "2026-03-01", Row(at, "buy-in", "José", 2000, line=2)),
        Hand(source, "CD1", "2026-03-01", "1", steps),
    ]
    assert read.notices == []


def test_first_time_and_progress():
    path = EXAMPLE / "play.csv"
    with InputFile(path, HOUSE, ReadOptions()) as file:
        assert (file.first_time.isoformat(), file.bytes_read) == ("2026-03-01T19:55:00-08:00", 0)
        list(file.entries())
        assert file.bytes_read == file.size_bytes == path.stat().st_size


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    with InputFile("-", HOUSE, ReadOptions()) as file:
        assert [entry.source.name for entry in file.entries()] == ["stdin", "stdin"]


FORMS = {
    "semicolons": (CLEAN.replace(",", ";"), "semicolons"),
    "tabs": (CLEAN.replace(",", "\t"), "tabs"),
    "bars": (CLEAN.replace(",", "|"), "bars"),
    "sep line": ("sep=;\n" + CLEAN.replace(",", ";"), "semicolons"),
    "quoted": ('"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1], ""),
    "crlf": (CLEAN.replace("\n", "\r\n"), ""),
    "cr": (CLEAN.replace("\n", "\r"), ""),
    "no last break": (CLEAN[:-1], ""),
    "bom": (CLEAN.encode("utf-8-sig"), ""),
    "utf-16": (CLEAN.encode("utf-16"), "UTF-16"),
    "unmarked utf-16": (CLEAN.encode("utf-16-be"), "UTF-16"),
    "windows": (CLEAN.encode("cp1252"), "Windows-1252"),
    "gzip": (gzip.compress(CLEAN.encode()), ""),
    "titles": ("Floor report\n\nTable,CD1\n" + CLEAN, "skipped 2 title lines"),
    "filler": (CLEAN.replace("\n", f"\n\n,,,\n{HEADER.upper()}\n"), ""),
    "names": (CLEAN.replace("hand", "Hand #").replace("player", "Patron"), "'Patron' as player"),
    "unknown columns": (CLEAN.replace("\n", ",pit,shift\n"), "unknown columns: pit, shift"),
    "short rows": (CLEAN.replace(",,,,\n", "\n"), "short rows"),
    "trailing separators": (CLEAN.replace(",\n", ",,\n"), ""),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_read_as_the_clean_file(read, form):
    data, notice = FORMS[form]
    assert read.contents(CLEAN) == read.contents(data)
    assert notice in " ".join(read.notices)


def test_a_notice_holds_no_undecoded_bytes(read):
    read.entries(CLEAN.encode("utf-8-sig").replace(b"hand", b"hand\xff"), encoding="utf-8-sig")
    assert read.notices == ["read the columns 'hand\ufffd' as hand"]


def test_a_stated_encoding(read):
    data = log(buy_in(player="Łukasz")).encode("cp1250")
    assert read.entries(data, encoding="cp1250")[0].row.player == "Łukasz"


def test_a_vendors_columns_leave_our_own_header_alone(read):
    house = house_with(columns={"Coup": "hand", "Hand": "cards"})
    theirs = CLEAN.replace("hand", "COUP").replace("cards", "Hand")
    assert read.contents(theirs, house=house) == read.contents(CLEAN, house=house)


def test_a_note_may_span_lines(read):
    first, second = read.entries(log(buy_in(note='"a, ""b""\nc"'), buy_in()))
    assert (first.row.note, second.row.line) == ('a, "b"\nc', 4)


FAULTS = {
    "empty": ("\n", "the file is empty"),
    "binary": (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
    "xls": (b"\xd0\xcf\x11\xe0....", "locked with a password"),
    "json array": ('[{"time": 1}]', "JSON array"),
    "no header": (buy_in() + "\n", "line 1: found no header"),
    "misspelt": (CLEAN.replace("amount", "amout"), "(it has 'amout'; did you mean amount?)"),
    "misspelt cards": (CLEAN.replace("cards", "crads"), "no cards column"),
    "doubled": (CLEAN.replace("ref", "Amount"), "'amount' and 'Amount' both mean amount"),
    "row above": (f"{buy_in()}\n{CLEAN}", "line 1: this row is above the header"),
    "totals": (CLEAN + "Total,,,,,77.00,,,,\n", "line 5: this totals row has 77.00"),
    "cut mid-hand": (log(hand()[0]), "line 2: hand 1 at CD1 begins here and has no end"),
    "cut mid-line": (log(hand()[0]) + f"{AT},CD1,1,be", "line 3: the line seems to be cut off"),
    "cut slip": (CLEAN + f"{AT},CD1,,fill,,10", "line 5: the line seems to be cut off"),
    "cut amount": (f"{AMOUNT_LAST}\n{AT},CD1,,fill,,5.00\n{AT},CD1,,fill,,10", "line 3: the line"),
    "cut dealer": (log(*hand(dealer="D9")).replace(",\n", "\n").replace(",note", "")[:-2], "cut"),
    "cut gzip": (gzip.compress(CLEAN.encode())[:-9], "damaged or cut off"),
    "unquoted comma": (log(buy_in("1,000.00")), "11 cells where the header has 10"),
    "comma into ref": (log(f"{AT},CD1,,fill,,1,000.00", header=f"{AMOUNT_LAST},ref"), "in two"),
    "mixed encodings": (CLEAN.encode() + buy_in(player="é").encode("cp1252"), "--encoding"),
    "doubled end": (CLEAN + row("end"), "no rows before its end"),
    "long line": (
        log(buy_in(note="x" * 3_000_000), buy_in()),
        "line 2: the line is over the limit",
    ),
    "long cell": (log(buy_in(note="x" * 10_001)), "limit of 10,000 characters"),
    "long hand": (log(*[hand()[0]] * 600, hand()[1]), "line 502: hand 1 at CD1 is over the limit"),
    "open hands": (log(*(hand(str(n))[0] for n in range(10_001))), "10,000 hands open at once"),
    "gzip bomb": (gzip.compress(b"x" * 40_000_000), "over the limit"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_has_one_message(read, fault):
    data, words = FAULTS[fault]
    message = read.message(data)
    assert message.startswith("play.csv")
    assert words in message


def test_a_missing_file(tmp_path):
    with pytest.raises(Refused, match=r"nowhere\.csv: no such file"):
        InputFile(tmp_path / "nowhere.csv", HOUSE, ReadOptions())


def test_a_file_that_changes_after_its_digest_is_refused(read):
    read.entries(CLEAN)
    with InputFile(read.path, HOUSE, ReadOptions()) as file:
        read.path.write_text(log(buy_in()))
        with pytest.raises(Refused, match="changed while it was being read"):
            list(file.entries())


def test_a_log_sorted_newest_first_says_so(read):
    header, *lines = (EXAMPLE / "play.csv").read_text().splitlines()
    assert "sorted newest first" in read.message(log(*reversed(lines), header=header))


def test_stray_quotes_do_not_swallow_rows(read):
    entries = read.entries(log(buy_in(note='"big'), buy_in("1"), buy_in("2", note='win"')))
    assert "a quote is not closed" in entries[0].problems[0].cause
    assert [slip.row.amount for slip in entries[1:]] == [100, 200]


def test_a_whole_last_amount_is_believed_where_others_are_whole(read):
    text = f"{AMOUNT_LAST}\n{AT},CD1,,fill,,5\n{AT},CD1,,fill,,10"
    assert [slip.row.amount for slip in read.entries(text)] == [500, 1000]
    assert read.notices == ["the last line has no line break; took it to be whole"]


def json_line(amount, **more):
    cells = json.dumps({"time": AT, "table": "CD1", "action": "fill", **more})
    return f'{cells[:-1]}, "amount": {amount}}}\n'


def test_json_numbers_keep_their_digits(read):
    text = json_line("1.000") + json_line("999999999.99", ref=12345678901234567890)
    rows = [slip.row for slip in read.entries(text, decimal_mark=",")]
    assert [(r.amount, r.ref) for r in rows] == [(100, ""), (99999999999, "12345678901234567890")]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (json_line("1.005"), "fraction of a cent"),
        (json_line("5.0000000000000000001"), "fraction of a cent"),
        (json_line("NaN"), "is not an amount"),
        (json_line("true"), "true or false"),
        (json_line('5, "amount": 6'), "both mean amount"),
        (json_line("5", note="\ud800"), "not text"),
        (json_line("5")[:-3], "not a JSON object"),
        ('{"a":' + "[" * 100_000, "not a JSON object"),
        ('{"a": 1}', "none of the keys"),
    ],
    ids=lambda value: value[-20:],
)
def test_refused_json(read, line, words):
    assert words in read.message(json_line("5") + line, decimal_mark=",")
