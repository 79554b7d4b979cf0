"""Why a count is out.

Each finder proposes leads: one mistake, and what it would have done to every count near the day.
Ranking then believes a lead only as far as those counts bear it out, to the cent.
"""
