"""Today, corrections, the close, counts, slips and files, where there are no staff."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from tests.cli.web.helpers import DAY, NAMES, Person, open_desk, upload
from tests.support import EXAMPLE, slip

COUNTS = "/counts?day=2026-03-03"
SAVE = "Save the counts"
SHEET = b"time,table,action,amount,ref\n2026-03-02 12:00,DY1,fill,50,F2\n"


def entries(books, kind):
    return [row for row in books.entries(kind=kind) if row["status"] == "live"]


def test_today_is_the_first_open_day_with_its_causes_and_the_other_days(clerk):
    page = clerk.get("/")
    assert "1 March 2026" in page.text
    assert "Needs a person: 1 variance, 1 open finding." in page.text
    assert "counted 4.00, expected 4.50" in page.text
    assert page.tree.xpath("//*[@class='cause']")
    assert "fees −0.50" in page.text
    assert "2 Mar 2026 1 silent table" in page.text


def test_a_day_is_answered_and_closed_on_either_database(example, target, tmp_path):
    clerk = Person(open_desk(target, tmp_path))
    page = clerk.get("/").follow("Resolve").press("Resolve", **NAMES)
    page = page.follow("Accept").press("Accept", reason="recounted", approved_by="Lee")
    page = page.follow("Close the day")
    assert "CD1 fees: counted 4.00, 0.50 SHORT" in page.text
    page = page.press("Close the day", approved_by="Lee")
    assert "Closed 2026-03-01. Posted -0.50 to over/short." in page.text
    [closed] = example.days(day=DAY)
    assert (closed["status"], closed["closed_by"], closed["approved_by"]) == (
        "closed",
        "Ana",
        "Lee",
    )
    assert "Hand 3 at DY1" in clerk.get("/search?q=dy1+3").text
    assert "Statement" in clerk.get("/search?q=p5").text


def test_a_correction_shows_the_balances_before_and_after(clerk):
    table = clerk.get("/do/reverse?entry=fill/f1").tree.xpath("//table[@class='balances']//tr")
    rows = [[cell.text_content() for cell in row] for row in table]
    assert ["tray:DY1", "5,392.00", "−1,000.00", "4,392.00"] in rows


def test_a_stale_page_closes_nothing_and_shows_the_new_figures(clerk, books):
    form = clerk.get("/").follow("Accept all and close")
    # These two leave every count, and so every row that is being accepted, as it was.
    books.book([slip(f"{DAY} 22:00", kind, 7, "DY1", ref="9") for kind in ("fill", "credit")])
    books.book([slip(f"{DAY} 22:30", "tip", 7, "DY1", player="P5", ref="9")])
    page = form.press("Close the day", **NAMES)
    assert page.status == 409
    assert "no longer those that you were shown" in page.text
    assert books.days(day=DAY).rows[0]["status"] == "open"
    assert page.values("Close the day")["reason"] == "seen on tape"


@pytest.mark.parametrize(
    ("changed", "told"),
    [({"by": " "}, "Your name is missing"), ({"approved_by": ""}, "“Second person” is missing")],
)
def test_a_refused_form_keeps_what_was_typed(clerk, books, changed, told):
    before = books.position
    page = clerk.get("/do/reverse?entry=fill/f1").press("Reverse", **NAMES | changed)
    assert (page.status, books.position) == (422, before)
    assert told in page.text
    assert {name: page.values("Reverse")[name] for name in NAMES} == NAMES | changed


def test_a_double_click_or_a_second_person_books_nothing_twice(desk, clerk, books):
    typed = {"source": "cage", "target": "tray:CD1", "amount": "25", "ref": "A1", "day": DAY}
    mine, theirs = (
        person.get("/do/adjust").press("See what this books", **typed)
        for person in (clerk, Person(desk))
    )
    assert entries(books, "adjustment") == []
    pages = [form.press("Adjust", **NAMES) for form in (mine, mine, theirs)]
    assert [page.status for page in pages] == [200, 200, 200]
    assert [row["amount"] for row in entries(books, "adjustment")] == [25]


def test_a_count_is_blind_until_it_is_saved(clerk, books):
    books.book([slip("2026-03-03 12:00", "fill", 100, "DY1", ref="F2")])  # to 5,492
    form, today = clerk.get(COUNTS), clerk.get("/day/2026-03-03")
    assert "5,492" not in form.response.text + today.response.text
    page = form.press(SAVE, {"DY1|opener|total": "5,392"}, by="Ana")
    assert "5,392.00" in page.text
    assert "5,492" not in page.response.text
    pieces = {"DY1|closer|$100": "50", "DY1|closer|$25": "19", "DY1|closer|coin": "2.50"}
    page = page.press(SAVE, pieces, verified_by="Lee")
    assert "5,477.505,492.00−14.50short" in page.text.replace(" ", "")
    [tray] = [row for row in books.reconcile("2026-03-03").report if row["check"] == "tray"]
    assert tray["counted"] == Decimal("5477.50")


@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        ({"DY1|closer|$5": "2O"}, "'2O' is not a number of $5 pieces"),
        ({"DY1|closer|$5": "20", "DY1|closer|total": "20"}, "its denominations make 100.00"),
        ({"DY1|drop|total": "-5"}, "DY1"),
        ({"DY1|drop|total": "5", "not_opened": "DY1"}, "ticked as not opened"),
    ],
)
def test_one_wrong_figure_stores_no_count_and_loses_no_typing(clerk, books, wrong, told):
    before, typed = books.position, {"CD1|closer|$25": "60", **wrong}
    page = clerk.get(COUNTS).press(SAVE, typed, by="Ana")
    assert (page.status, books.position) == (422, before)
    assert told in page.tree.xpath("//*[@class='refused']")[0].text_content()
    assert {name: page.values(SAVE)[name] for name in typed} == typed


def test_a_table_that_did_not_open_answers_its_silence(clerk, books):
    clerk.get("/counts?day=2026-03-02").press(SAVE, not_opened="CD1", by="Ana")
    assert books.status(day="2026-03-02").rows == []


def test_a_slip_is_booked_once(clerk, books):
    typed = {"time": "2026-03-02T12:00", "table": "DY1", "amount": "1,250", "by": "Ana"}
    assert "Unknown table" in (
        clerk.get("/slips").follow("Fill").press("Book the slip", **typed | {"table": "X"}).text
    )
    told = [clerk.get("/slips?action=fill").press("Book the slip", **typed).text for _ in "12"]
    assert "Booked 1 slip." in told[0]
    assert "Skipped 1 duplicate." in told[1]
    assert [row["amount"] for row in entries(books, "fill")] == [1000, 1250]


def drop(clerk, name, content, **more):
    return clerk.get("/files").press("See how they are read", files=upload(name, content), **more)


def test_a_file_is_previewed_then_booked_under_its_own_name(clerk, books, tmp_path):
    before, page = books.position, drop(clerk, "../mañana.csv", SHEET)
    assert "This will book 1 slip." in page.text
    assert books.position == before
    assert "Booked 1 slip." in page.press("Book it", by="Ana").text
    assert page.press("Book it", by="Ana").status == 200
    [booking] = books.show("fill/f2").chapters
    assert (booking.file, booking.line, booking.by) == ("mañana.csv", 2, "Ana")
    assert list(tmp_path.rglob("*.csv")) == []


def test_a_file_with_errors_shows_each_by_line_and_cannot_be_booked(clerk, tmp_path):
    page = drop(clerk, "a.csv", SHEET + b"2026-03-02 13:00,XX,fill,5,F3\nnever,DY1,fill,5,F4\n")
    assert "a.csv, line 3 Unknown table XX" in page.text
    assert "a.csv, line 4" in page.text
    assert "Book it" not in page.text
    assert str(tmp_path) not in page.text


def test_a_file_that_can_be_read_two_ways_is_settled_on_the_page(clerk):
    page = drop(clerk, "a.csv", SHEET.replace(b"2026-03-02", b"02/03/2026"))
    page = page.press("Read again", date_order="dmy")
    assert "for 2 March 2026" in page.text


def test_a_file_that_was_booked_is_all_duplicates(clerk):
    page = drop(clerk, "play.csv", (EXAMPLE / "play.csv").read_bytes())
    assert "Nothing is new. This will skip 17 duplicates." in page.text


def test_a_bank_statement_is_booked(clerk):
    statement = b"Date,Description,Amount\n2026-03-02,Deposit,800.00\n"
    page = drop(clerk, "bank.csv", statement, statement="yes")
    assert "800.00 in" in page.text
    assert "Booked 1 line." in page.press("Book it", by="Ana").text


FULLER_HOUSE = """
[casino]
timezone = "UTC"
shifts = { early = "06:00", late = "18:00" }
[funds.Big]
opening = 1000
opening_reserve = 200
[tables.DY2]
game = "dynamite"
ante = 5
fund = "Big"
[cage]
opening_cash = 900
opening_chips = 800
[cages.window2]
opening_cash = 200
opening_chips = 300
"""


def test_funds_and_cages_are_counted_with_the_tables_and_have_pages(books, tmp_path):
    (tmp_path / "house.toml").write_text(FULLER_HOUSE)
    books.setup(tmp_path / "house.toml")
    clerk = Person(open_desk(tmp_path / "books.db", tmp_path))
    assert clerk.get("/").status == 200
    form = clerk.get(COUNTS)
    assert "DY2|jackpot|total" not in form.values(SAVE)
    typed = {"Big|jackpot|$100": "10", "window2|cash|$20": "9", "cage|checks|total": "0"}
    form.press(SAVE, typed, by="Ana")
    checks = books.reconcile("2026-03-03", shift="early").report
    assert {(row["table"], row["variance"]) for row in checks if row["counted"] is not None} == {
        ("Big", 0),
        ("window2", -20),
        ("cage", 0),
    }
    assert "late shift" in clerk.get(COUNTS).text
    for place, heading in (("Big", "Roll-forward"), ("window2", "Holdings"), ("cage", "Holdings")):
        page = clerk.get("/").follow(place)
        assert heading in page.text
        more = page.tree.xpath("//ul[@class='names']//a/@href")
        assert {clerk.get(address).status for address in more} == {200}


def test_two_people_closing_at_the_same_moment_close_once(desk, books):
    forms = [Person(desk).get("/").follow("Accept all and close") for _ in range(2)]
    with ThreadPoolExecutor() as both:
        pages = list(both.map(lambda form: form.press("Close the day", **NAMES), forms))
    assert sorted("Closed 2026-03-01" in page.text for page in pages) == [False, True]
    assert [page.status for page in pages] == [200, 200]
    assert books.report("master", day=DAY).totals["over_short"] == Decimal("-0.50")
