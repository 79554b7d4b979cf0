"""Counts by denomination, from a form's keys to their story and their investigation."""


def count(ledger, day, opener, quarters, blacks):
    row = {"day": day, "table": "CD1", "opener": opener, "closer": 25 * quarters + 100 * blacks}
    return ledger.book([row | {"closer $25": quarters, "closer 100": blacks, "drop": 0, "fees": 0}])


def details(ledger):
    return [row["detail"] for row in ledger.investigate("2026-03-01")]


def test_a_stack_that_the_next_count_finds(sqlite_ledger):
    count(sqlite_ledger, "2026-03-01", 2000, quarters=20, blacks=10)
    assert "It is just one stack of twenty 25s." in details(sqlite_ledger)[0]
    count(sqlite_ledger, "2026-03-02", 2000, quarters=40, blacks=10)
    likeliest = details(sqlite_ledger)[0]
    assert likeliest.startswith("Probably")
    assert "was 2,000.00, and not 1,500.00: one stack of twenty 25s left out" in likeliest


def test_two_figures_in_each_others_columns(sqlite_ledger):
    count(sqlite_ledger, "2026-03-01", 2000, quarters=12, blacks=32)  # it was 32 and 12
    assert "$100 and $25 pieces were written in each other's column" in " ".join(
        details(sqlite_ledger)
    )


def test_the_story_tells_the_denominations(sqlite_ledger):
    count(sqlite_ledger, "2026-03-01", 2000, quarters=40, blacks=10)
    [chapter] = sqlite_ledger.show("count/cd1/2026-03-01").chapters
    assert "The closer has 40 of $25, making 1,000.00." in chapter.remarks
