import pytest

from domain.private_numbers import private_number_in


@pytest.mark.parametrize(
    "text",
    [
        "219-09-9999",
        "id 219 09 9999.",
        "219\u201309\u20139999",
        "SSN: 219099999",
        "ITIN 912-70-1234",
    ],
)
def test_a_social_security_number_is_found(text):
    assert private_number_in(text) == "a Social Security number"


@pytest.mark.parametrize(
    "text",
    [
        "4111111111111111",
        "visa 4111-1111-1111-1111 exp 03/29",
        "slip 17 5555 5555 5555 4444 1229",
        "3782 822463 10005",
        "card#6011111111111117",
        "2223\xa00031\xa02200\xa03222",
    ],
)
def test_a_card_number_is_found(text):
    assert private_number_in(text) == "a payment card number"


@pytest.mark.parametrize(
    "text",
    [
        "4111111111111112",  # its check digit is wrong
        "1234567812345670",  # no issuer starts so
        "ticket 004111111111111111",
        "check 219099999",
        "000-12-3456 and 666-12-3456 and 219-00-9999",
        "call 702-555-0134",
        "2026-03-01 20:15",
        "part 12-219-09-9999",
        "acceptance 20260301-20260304",
        "card ending 1111",
        "stacks of 100, 25 and 5000",
    ],
)
def test_everyday_numbers_pass(text):
    assert private_number_in(text) is None
