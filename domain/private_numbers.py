"""Finds Social Security and payment card numbers in free text.

The log is kept for good and shown to auditors, so such a number could never be taken out again.
The tests are narrow, because staff also type slip numbers, dates, amounts and phone numbers.
"""

import re
from collections.abc import Iterator

_SSN, _CARD = "a Social Security number", "a payment card number"
_FEWEST_DIGITS = 9
# These are left for `re` to compile when they are first used, since a report never needs them.
_DASH = r"\-\u2010-\u2015"
_ALONE_BEFORE, _ALONE_AFTER = rf"(?<!\d)(?<!\d[{_DASH}./])", rf"(?![{_DASH}./]?\d)"
_AREA, _GROUP, _SERIAL = r"(?!000|666|9)\d{3}", r"(?!00)\d\d", r"(?!0000)\d{4}"
_WRITTEN_AS_SSN = rf"{_ALONE_BEFORE}{_AREA}([{_DASH} .]){_GROUP}\1{_SERIAL}{_ALONE_AFTER}"
# Nine bare digits could be anything, so they count only after a word that says what they are.
_CALLED_SSN = (
    r"(?i)\b(?:ssn|ss ?#|ss no|s\.s\.|soc(?:ial)?\.? ?sec|social\b|i?tin\b)\D{0,24}"
    rf"\d{{3}}[{_DASH} ]?\d\d[{_DASH} ]?\d{{4}}(?!\d)"
)
_DIGIT_GROUPS = rf"\d+(?:(?:\s{{1,2}}|[{_DASH}.])\d+)*"
# How cards are printed, as the digits in each group.
_CARD_LAYOUTS = ((4, 4, 4, 4), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3), (4, 4, 4, 4, 3))
_ISSUED = (
    r"4\d{15}(\d{3})?"  # Visa
    r"|(5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}"  # Mastercard
    r"|3[47]\d{13}"  # American Express
    r"|(6011|64[4-9]\d|65\d\d|62\d\d)\d{12}(\d{3})?"  # Discover and UnionPay
    r"|35(2[89]|[3-8]\d)\d{12}"  # JCB
    r"|3(0[0-5]|[68]\d)\d{11}"  # Diners Club
)


def private_number_in(text: str) -> str | None:
    """What kind of number the text holds, in words that do not repeat the number."""
    if sum(map(str.isdecimal, text)) < _FEWEST_DIGITS:
        return None
    text = text.replace("\xa0", " ")
    if re.search(_WRITTEN_AS_SSN, text) or re.search(_CALLED_SSN, text):
        return _SSN
    is_card = any(re.fullmatch(_ISSUED, each) and _passes_luhn(each) for each in _card_shaped(text))
    return _CARD if is_card else None


def _card_shaped(text: str) -> Iterator[str]:
    """Each run of digits, and each row of groups that is laid out as a card is."""
    for row in re.findall(_DIGIT_GROUPS, text):
        groups = re.findall(r"\d+", row)
        yield from groups
        for start in range(len(groups) - 2):
            for layout in _CARD_LAYOUTS:
                chosen = groups[start : start + len(layout)]
                if tuple(map(len, chosen)) == layout:
                    yield "".join(chosen)


def _passes_luhn(digits: str) -> bool:
    """The check digit that every card number ends with."""
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(value, 10)) for value in weighted) % 10 == 0
