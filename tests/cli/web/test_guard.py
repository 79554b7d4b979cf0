"""Who gets in, and what a page may do."""

import pytest

from tests.cli.web.helpers import DAY, NAMES, Person, open_desk, upload
from tests.support import slip

REVERSE = "/do/reverse?entry=fill/f1"


@pytest.mark.parametrize("address", ["/", "/?token=wrong", "/?token=%C3%A9", "/reports/master"])
def test_nothing_is_shown_without_the_token(desk, clerk, address):
    clerk.client.delete_cookie(desk.cookie)
    page = clerk.get(address)
    assert page.status == 403
    assert "Example Card Room" not in page.text


def test_the_token_becomes_a_cookie_that_scripts_cannot_read(desk, clerk):
    cookie = clerk.first_page.response.headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie
    assert desk.token not in cookie + clerk.first_page.response.text
    assert clerk.get("/").status == 200


def test_another_host_name_is_refused_even_with_the_token(desk, clerk):
    page = clerk.get(f"/?token={desk.token}", headers={"Host": "other.example"})
    assert page.status == 403
    assert "Example Card Room" not in page.text


@pytest.mark.parametrize("address", ["/", "/nowhere", "/assets/desk.js"])
def test_every_answer_has_the_strict_policy(clerk, address):
    policy = clerk.client.get(address).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    assert "frame-ancestors 'none'" in policy


@pytest.mark.parametrize(
    ("headers", "fields"),
    [
        ({"Origin": "http://other.example"}, {}),
        ({"Origin": "http://localhost:81"}, {}),
        ({"Origin": "null"}, {}),
        ({"Sec-Fetch-Site": "same-site"}, {}),
        ({}, {"form_token": "guessed"}),
    ],
)
def test_a_write_from_another_site_is_refused(clerk, books, headers, fields):
    before = books.position
    assert clerk.get(REVERSE).press("Reverse", fields, headers, **NAMES).status == 403
    assert books.position == before


@pytest.mark.parametrize("back", ["//other.example", "https://other.example", "/%5Cother.example"])
def test_the_way_back_never_leaves_the_desk(clerk, back):
    assert clerk.get(f"{REVERSE}&back={back}").links("Cancel") == ["/"]


def test_users_text_stays_text(clerk, books):
    marked = '"><script>x</script>'
    books.book([slip("2026-03-02 12:00", "buy-in", 5, "DY1", player=marked, ref="<b>7")])
    entries = clerk.get("/reports/entries?day=2026-03-02")
    pages = [entries, entries.follow(marked), entries.follow("buy-in/<b>7")]
    pages += [clerk.get("/search", query_string={"q": marked + "?"})]
    pages += [clerk.get("/do/reverse", query_string={"entry": marked})]
    for page in pages:
        assert page.status == 200
        assert marked in page.text
        assert len(page.tree.xpath("//script")) == 1  # the desk's own


def test_a_read_only_desk_offers_nothing_and_books_nothing(plain, books, tmp_path):
    auditor = Person(open_desk(plain, tmp_path, is_read_only=True))
    today, before = auditor.get("/"), books.position
    assert "1 variance" in today.text
    assert [link for link in today.links() if link.startswith(("/do", "/counts", "/files"))] == []
    token = auditor.get("/verify").values("Verify the ledger")["form_token"]
    for address in (REVERSE, "/counts", "/slips?action=fill", "/files", "/approvals"):
        form = {"form_token": token, "is_shown": "yes", "entry": "fill/f1", **NAMES}
        assert auditor.post(address, form).status == 403
    assert auditor.get(REVERSE).status == 403
    assert books.position == before


def test_nothing_is_booked_from_a_page_of_the_past(clerk):
    assert clerk.get(f"{REVERSE}&as_of=150").status == 403
    assert clerk.get(f"/day/{DAY}?as_of=200").links("Resolve") == []


def test_only_the_files_screen_takes_a_large_body(clerk):
    large = b"time,table,action,amount\n" + b"\n" * 500_000
    assert clerk.get("/verify").press("Verify the ledger", key=upload("k", large)).status == 413
    assert (
        clerk.get("/files").press("See how they are read", files=upload("a", large)).status == 200
    )


def test_a_moment_is_never_taken_for_a_file(clerk, made):
    page = clerk.get("/history", query_string={"since": str(made / "house.toml")})
    assert "neither a position nor a time" in page.text


def test_a_ledger_that_has_gone_gives_a_message(clerk, plain):
    plain.unlink()
    page = clerk.get("/")
    assert "There is no ledger here" in page.text
    assert "setup(" not in page.text
