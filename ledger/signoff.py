"""Moved to domain/signoff.py."""

from domain.signoff import UNSIGNED, Signoff, sign_off, storable

__all__ = ["UNSIGNED", "Signoff", "sign_off", "storable"]
