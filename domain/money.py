"""Money is whole cents in integers. Decimals appear only on the way in and out."""

import re
from decimal import Decimal
from typing import Annotated

from domain.problems import refusal

Cents = Annotated[int, "cents"]
MOST_CENTS = 1_000_000_000_00
_PLAIN_AMOUNT = re.compile(r"\$?([0-9]{1,15})(?:\.([0-9]{1,2}))?")


def dollars(cents: int) -> Decimal:
    """Cents as an exact amount with two decimals; never -0.00."""
    return Decimal(cents).scaleb(-2)


def dollars_or_text(value: int | str) -> Decimal | str:
    """A finding's `expected` or `actual` value: cents become dollars, and text stays text."""
    return dollars(value) if isinstance(value, int) else value


def percent(part: int, whole: int) -> Decimal | None:
    """part ÷ whole as a percentage with two decimals; unknown when the whole is nothing."""
    if not whole:
        return None
    return (Decimal(100 * part) / whole).quantize(Decimal("0.01")) + 0


def parse_cents(amount: str | int | Decimal) -> int:
    """An amount typed as an argument or a setting. Files have a more forgiving reader."""
    text = str(amount).strip()
    if isinstance(amount, Decimal) and amount.is_finite() and abs(amount.adjusted()) < 30:
        text = re.sub(r"(\.[0-9]{2})0+$", r"\1", f"{amount:f}")  # 1E+2 and 12.500 are amounts
    match = _PLAIN_AMOUNT.fullmatch(text)
    if not match:
        raise refusal(
            f"'{amount}' is not an amount",
            "Write dollars and whole cents with no sign or separators, such as 1250.50.",
        )
    cents = int(match[1]) * 100 + int((match[2] or "").ljust(2, "0"))
    if cents > MOST_CENTS:
        raise refusal(f"{amount} is over the limit of {dollars(MOST_CENTS):,}", "Check the amount.")
    return cents
