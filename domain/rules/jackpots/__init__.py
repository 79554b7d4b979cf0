"""The rules of jackpots: who is paid what, and how a shared fund is fed and counted."""
