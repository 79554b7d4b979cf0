"""Signing in, going idle, and approving."""

import pytest

from ledger import Ledger
from tests.cli.web.helpers import DAY, PASSPHRASE, Person, open_desk
from tests.support import slip

ASK = "Ask for approval"
REVERSE = "/do/reverse?entry=buy-in/b4"


class Clock:
    seconds = 0

    def __call__(self):
        return self.seconds


@pytest.fixture
def desk(staffed, tmp_path):
    return open_desk(staffed, tmp_path, clock=Clock())


@pytest.fixture
def signed_in(desk, made):
    def sign_in(name):
        person = Person(desk)
        person.sign_in(made / f"{name}.key")
        return person

    return sign_in


def keys_held(desk):
    return [visit.name for visit in desk._visits.values() if visit.key]


def fates(books):
    return [(row["status"], row["decided_by"]) for row in books.requests(decided_too=True)]


def test_the_token_alone_shows_nothing(desk):
    page = Person(desk).get("/reports/master?format=csv")
    assert "Sign in" in page.text
    assert "CD1" not in page.text


def test_a_sealed_key_needs_its_passphrase_and_leaves_with_its_person(desk, made):
    kim = Person(desk)
    assert "does not open this key" in kim.sign_in(made / "kim.key", "wrong horse").text
    earlier = kim.client.get_cookie(desk.cookie).value
    page = kim.sign_in(made / "kim.key", PASSPHRASE, kim.get("/reports/master"))
    assert "Master game report" in page.text
    assert keys_held(desk) == ["Kim"]
    assert desk.visit(earlier).key is None
    assert "Sign in" in page.press("Sign out").text
    assert keys_held(desk) == []


@pytest.mark.parametrize(
    ("file", "told"), [("stranger.key", "not one of the staff's"), ("lee.pub", "is a public key")]
)
def test_another_key_does_not_sign_in(desk, made, file, told):
    page = Person(desk).sign_in(made / file)
    assert (page.status, keys_held(desk)) == (401, [])
    assert told in page.text


def test_an_idle_person_is_signed_out_and_gets_their_typing_back(desk, signed_in, made, books):
    ana = signed_in("ana")
    form = ana.get(REVERSE)
    desk.clock.seconds += 14 * 60
    assert "Sign in" not in ana.get("/verify?_=1").text  # a page that reloads itself
    desk.clock.seconds += 2 * 60
    desk.sign_out_the_idle()
    assert keys_held(desk) == []
    page = form.press(ASK, reason="a long story")
    assert (page.status, fates(books)) == (401, [])
    assert ana.sign_in(made / "ana.key", page=page).values(ASK)["reason"] == "a long story"


def test_a_revoked_key_is_signed_out_at_once(signed_in, staffed, made, tmp_path):
    ana = signed_in("ana")
    house = made / f"{tmp_path.name}.toml"
    house.write_text((made / "house.toml").read_text().replace("ana.pub", "stranger.pub"))
    with Ledger(staffed, sign_with=made / "lee.key") as lee:
        lee.setup(house, reason="lost")
    with Ledger(staffed, sign_with=made / "kim.key", passphrase=PASSPHRASE) as kim:
        kim.approve("R1")
    assert "Sign in" in ana.get("/").text


def test_an_auditor_needs_no_key_on_this_machine_but_does_from_another(staffed, tmp_path):
    assert "1 variance" in Person(open_desk(staffed, tmp_path, is_read_only=True)).get("/").text
    shared = open_desk(staffed, tmp_path, is_read_only=True, serves_other_machines=True)
    assert "Sign in" in Person(shared).get("/").text


def test_other_machines_are_not_served_once_there_are_no_staff(plain, tmp_path):
    assert Person(open_desk(plain, tmp_path, serves_other_machines=True)).get("/").status == 403


def test_several_are_approved_or_declined_at_once(signed_in, books):
    ana, lee = signed_in("ana"), signed_in("lee")
    for entry in ("buy-in/b4", "buy-in/b3", "fill/f1"):
        ana.get(f"/do/reverse?entry={entry}").press(ASK, reason="twice")
    page = lee.get("/approvals")
    assert "tray:DY15,392.00−1,000.004,392.00" in page.text.replace(" ", "")
    page = page.press("Approve ticked", request=["R1", "R3"])
    page.press("Decline ticked", request="R2", reason="it is right")
    assert fates(books) == [("approved", "Lee"), ("declined", "Lee"), ("approved", "Lee")]
    assert {row["entry"] for row in books.entries() if row["status"] == "reversed"} == {
        "buy-in/b4",
        "fill/f1",
    }
    assert books.verify().signatures == 6


def test_nobody_approves_their_own_request(signed_in, books):
    lee = signed_in("lee")
    lee.get(REVERSE).press(ASK, reason="twice")
    page = lee.get("/approvals").press("Approve ticked", request="R1")
    assert "Lee cannot approve their own request" in page.text
    assert fates(books) == [("waiting", None)]


def test_a_request_that_was_not_on_the_page_is_not_approved(signed_in, books):
    ana, lee = signed_in("ana"), signed_in("lee")
    ana.get(REVERSE).press(ASK, reason="twice")
    stale = lee.get("/approvals")
    ana.get("/do/reverse?entry=fill/f1").press(ASK, reason="twice")
    assert stale.press("Approve ticked", request=["R1", "R2"]).status == 409
    assert fates(books) == [("waiting", None)] * 2


def test_a_close_whose_figures_have_changed_is_not_approved(signed_in, books):
    ana, lee = signed_in("ana"), signed_in("lee")
    ana.get("/").follow("Accept all and close").press(ASK, reason="recounted")
    ana.get("/do/merge-players?player=P1&into=P2").press(ASK, reason="one person")
    stale = lee.get("/approvals")
    books.book([slip(f"{DAY} 22:30", "cash-out", 7, player="P5", ref="9")])
    page = stale.press("Approve ticked", request="R1")
    assert "figures have changed" in page.text
    assert books.days(day=DAY).rows[0]["status"] == "open"
    assert "Approved and booked R2" in page.press("Approve ticked", request="R2").text
