"""Money, cards, house rules, events and the games. No I/O, no clock, no SQL."""
