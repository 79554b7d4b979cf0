"""Moved to domain/play_order.py."""

from domain.play_order import count_order, play_order

__all__ = ["count_order", "play_order"]
