"""Amounts are integer cents inside the model, and two-decimal text outside it."""

from decimal import Decimal


def cents(amount):
    return int(Decimal(str(amount or 0)) * 100)


def dollars(amount):
    whole, part = divmod(abs(amount), 100)
    return f"{'-' if amount < 0 else ''}{whole}.{part:02}"
