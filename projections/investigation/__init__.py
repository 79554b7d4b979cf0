"""Why a count is out.

1. scene.py loads the counts and slips around the day.
2. slips.py, counts.py and hands.py each propose leads. A lead is one mistake that may have been
   made, with the variances that the mistake would have caused.
3. ranking.py believes a lead only as far as the real variances match it, to the cent.
4. report.py words the best leads. unexplained.py says whom to ask when no lead fits.
"""
