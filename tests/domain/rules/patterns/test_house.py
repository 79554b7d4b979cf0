"""The rules on staff, winners and tables, and how sightings become rows."""

import pytest
from msgspec.structs import replace

from domain.calendar import Period
from domain.house.casino import Controls
from domain.rules.patterns.cases import cases_of
from domain.rules.patterns.counted_tables import CountedDay, CountedTable, won_beyond_its_drop
from domain.rules.patterns.favoured_player import OverpaidHand, favoured_players
from domain.rules.patterns.odd_count import hold_adrift, odd_day
from domain.rules.patterns.repeat_winner import Win, repeat_winners
from domain.rules.patterns.same_signer import Paper, absences_of, same_signers
from domain.rules.patterns.short_streak import Turn, short_streaks
from domain.rules.patterns.sightings import Clue, Sighting, one_time_in
from domain.rules.review.favouring import Overpayment, SeatCount


def clue(number, cents, name="x"):
    day = f"2026-03-{number % 28 + 1:02}"
    return Clue(f"{name}/{number}", day, day, cents)


def turns(people, variances):
    names = frozenset(people.split())
    return [Turn(clue(n, cents, people), names, False) for n, cents in enumerate(variances)]


def streaks(*of_people):
    return {one.subject for one in short_streaks([t for own in of_people for t in own], Period())}


def test_a_streak_is_one_sided_whatever_its_size():
    assert streaks(turns("Dee", [-1] * 8)) == {"Dee"}
    assert streaks(turns("Dee", [-1, 0] * 8)) == {"Dee"}
    assert not streaks(turns("Dee", [-9000] * 7))
    assert not streaks(turns("Dee", [-5, -5, 5] * 5))


def test_nobody_is_named_for_erring_as_everyone_does_or_for_sharing_a_shift():
    assert not streaks(*(turns(name, [-5, 0, 0] * 9) for name in ("Al", "Bo", "Cy")))
    assert streaks(turns("Dee Al", [-5] * 9), turns("Dee", [-5] * 9), turns("Al", [5])) == {"Dee"}
    [first, *_] = short_streaks(turns("Al Dee", [-5] * 9), Period())
    assert first.detail.endswith("Dee also worked 8 of those 8 shifts")


def winners(seats=0.0, **amounts):
    wins = [
        Win(clue(number, dollars * 100, player), player, "jackpot")
        for player, own in amounts.items()
        for number, dollars in enumerate(own)
    ]
    found = repeat_winners(wins, Period(), lambda _: Controls(), lambda *_: seats)
    return {sighting.subject for sighting in found}


def test_wins_just_under_the_record():
    assert winners(P1=[599, 540, 599]) == {"P1"}
    assert not winners(P1=[599, 599, 600])
    assert not winners(P1=[599] * 3, P2=[599] * 3, P3=[599] * 2)  # it is everybody's prize


def test_wins_too_frequent_for_a_player_s_share():
    assert winners(P1=[100] * 8, P2=[100]) == {"P1"}
    assert not winners(P1=[100] * 8, P2=[100] * 5)
    assert not winners(seats=0.5, P1=[100] * 8, P2=[100])
    assert not winners(anon=[599] * 8)


def test_a_name_is_doubtful_only_between_leaving_and_coming_back():
    lists = [("2026-02-01", {"Bo", "Lee"}), ("2026-03-02", {"Lee"}), ("2026-03-05", {"BO", "Lee"})]
    papers = [Paper(clue(number, 0), name) for number in range(6) for name in ("bo", "Stranger")]
    found = same_signers(papers, absences_of(lists), Period())
    assert [(one.subject, one.day) for one in found] == [("bo", "2026-03-03"), ("bo", "2026-03-04")]


def counted(drop, win, fills=0, rated=0):
    return CountedDay(
        "2026-03-20", "2026-03-20", drop * 100, win * 100, fills * 100, 0, rated * 100
    )


TABLE = CountedTable(
    "BJ1", 0.2, lambda day: [], lambda day: 0, lambda day: 0, lambda day: [day], lambda day: []
)
STEADY = [counted(10_000, win, 8_000) for win in (1000, 3000) * 5]
WILD = [counted(10_000, win, 8_000) for win in (-2000, 6000) * 5]


@pytest.mark.parametrize(
    ("day", "history", "what"),
    [
        (counted(10_000, -3000, 13_000), STEADY, "a hold of -30%"),
        (counted(10_000, -3000, 13_000), WILD, None),
        (counted(10_000, -3000, 13_000), [], "after fills of 13,000.00"),
        (counted(10_000, -3000), [], None),  # a young table, and no fill to blame
        (counted(500, -150, 650), STEADY, None),  # too little money
        (counted(100_000, 92_000), WILD, "10 times its usual 10,000.00"),
        (counted(100_000, 92_000, rated=90_000), STEADY, None),  # a high roller lost it
        (counted(30_000, 6000), STEADY, None),  # a busy night
        (counted(10_000, 2000, 40_000), STEADY, "fills were 40,000.00"),
        (counted(30_000, 6000, 40_000), STEADY, None),  # the busy night's chips were replaced
    ],
)
def test_an_odd_day(day, history, what):
    found = odd_day(TABLE, day, history)
    assert what in found.detail if what else found is None


def test_chips_from_a_cage_explain_a_high_win_but_not_a_high_drop_or_a_loss():
    def is_odd(day, from_a_cage, history=STEADY):
        table = replace(TABLE, most_from_a_cage=lambda _: from_a_cage * 100)
        return odd_day(table, day, history) is not None

    for history in (STEADY, []):
        assert is_odd(counted(10_000, 12_000), 4999, history)
        assert not is_odd(counted(10_000, 12_000), 5000, history)
        assert is_odd(counted(30_000, 22_000), 50_000, history)
        assert is_odd(counted(10_000, -3000, 13_000), 50_000, history)


def in_shifts(*shifts, history=STEADY, sisters=()):
    """Each shift is its drop, its win, its rated drop and then its fills."""
    drop, win, rated = (sum(shift[place] for shift in shifts) for place in range(3))
    day = counted(drop, win, sum(sum(shift[3:]) for shift in shifts), rated)
    parts = [
        replace(
            counted(own_drop, own_win, sum(fills), own_rated),
            shift=name,
            share_of_day=own_drop / drop,
            each_fill=[fill * 100 for fill in fills],
        )
        for name, (own_drop, own_win, own_rated, *fills) in zip(
            ("day", "swing"), shifts, strict=True
        )
    ]
    table = replace(TABLE, shifts=lambda _: parts, sisters=lambda _: sisters)
    found = odd_day(table, day, history)
    return found and found.detail


def test_a_false_fill_stands_out_in_its_shift_when_a_high_roller_clouds_the_day():
    high_roller, robbed = (16_000, 3200, 10_000), (4000, -4200, 0, 9000, 5000)
    assert "Without 5,000.00 of fills, the hold would be 20%" in in_shifts(high_roller, robbed)
    assert in_shifts(high_roller, robbed, history=[], sisters=STEADY)
    assert not in_shifts(high_roller, robbed, history=[])  # its luck is not known
    assert not in_shifts(high_roller, (4000, -4200, 0, 20_000))  # no fill is the size of the loss
    assert not in_shifts((6000, 6200, 0), robbed)  # the fill was only timed in the wrong shift


def test_a_zero_too_many_stands_out_in_its_shift():
    lucky = (14_000, -2000, 7000)
    assert "Without the zero, the hold would be 20%" in in_shifts(lucky, (30_000, 27_600, 0))
    assert not in_shifts(lucky, (30_000, 27_600, 27_000))  # slips vouch for it
    assert not in_shifts(lucky, (30_000, 6000, 0))


def test_only_a_win_that_no_drop_explains_can_be_chips_from_a_cage():
    assert won_beyond_its_drop(counted(10_000, 11_000), STEADY, 0.2) == 9000_00
    assert won_beyond_its_drop(counted(19_000, 11_000, rated=9000), STEADY, 0.2) == 0


def favoured(overpaid):
    """Twenty dealers each deal 30 hands to their own four of 80 players."""
    seats = [SeatCount(f"d{n // 4}", "dynamite", f"P{n}", 4, 30) for n in range(80)]
    hands = [
        OverpaidHand(clue(n, 500), dealer, Overpayment(f"x/{n}", dealer, "dynamite", player, 500))
        for n, number in enumerate(overpaid)
        for dealer, player in [(f"d{number // 4}", f"P{number}")]
    ]
    return {(one.subject, one.topic) for one in favoured_players(hands, Period(), lambda _: seats)}


def test_a_few_overpayments_to_one_player_stand_out_only_in_a_careful_room():
    assert favoured([0, 0, 0, 0, 40]) == {("d0", "P0")}
    assert not favoured([0, 0, 40])
    assert not favoured([*range(8, 80, 3), 0, 0, 0, 0])
    assert not favoured([0, 1, 2, 3] * 6)  # sloppy with everyone


def test_one_unlucky_week_does_not_make_the_base_hold_odd():
    unlucky, ordinary = [counted(10_000, -3000)], counted(10_000, 2000)
    assert odd_day(TABLE, ordinary, unlucky * 13) is None
    assert "a hold of 20% where -30% is usual" in odd_day(TABLE, ordinary, unlucky * 14).detail


def test_a_month_is_adrift_only_beyond_its_own_luck():
    def gap(month, base, earlier=None):
        found = hold_adrift(replace(TABLE, base_hold=base), month, "2026-03-31", earlier)
        return found and found.cents // 100

    assert gap(STEADY * 3, 0.3) == -30_000
    assert gap(STEADY * 3, None, counted(1_000_000, 300_000)) == -30_000
    assert gap(WILD * 3, 0.3) is gap(STEADY, 0.3) is gap(STEADY * 3, None) is None


def test_a_month_s_sightings_are_one_case_until_their_entries_are_accepted():
    clues = [clue(number, 5) for number in range(3)]
    days = "2026-03-30", "2026-03-31", "2026-04-01"
    seen = [Sighting("P1", day, 5, "", clues[: n + 1]) for n, day in enumerate(days)]

    def rows(*accepted):
        known = {("structuring", one.entry, one.cents) for one in accepted}
        return [(one.row.day, one.row.last_day) for one in cases_of("structuring", seen, known)]

    assert rows() == [days[:2], (days[2], days[2])]
    assert rows(*clues[:2]) == rows(*clues[:2], clue(2, 6)) == [(days[2], days[2])]
    assert rows(*clues) == []


def test_odds_are_told_to_two_digits():
    assert one_time_in(1 / 78_125) == "about 1 time in 78,000"
    assert one_time_in(0.0) == "less than 1 time in a million"
