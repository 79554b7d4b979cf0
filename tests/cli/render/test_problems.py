from cli.render.problems import describe
from domain.problems import Problem, Refused, refusal
from ledger.formats.text import width_of


def test_an_error_says_where_what_and_how_to_mend_it_once():
    error = Refused(
        Problem("'x' is not an amount", "Write a number.", "play.csv", 12, "ante,P1,x\r\n"),
        Problem("'y' is not an amount", "Write a number.", "play.csv", 13, "ante,P2,y"),
        Problem("hand 7 has no end", "Add an end row.", "play.csv"),
        unlisted=1200,
    )
    assert describe(error).splitlines() == [
        "error: play.csv, line 12: 'x' is not an amount",
        "  12 | ante,P1,x",
        "  Write a number.",
        "",
        "error: play.csv, line 13: 'y' is not an amount",
        "  13 | ante,P2,y",
        "",
        "error: play.csv: hand 7 has no end",
        "  Add an end row.",
        "",
        "and 1,200 more",
    ]


def test_a_long_line_is_shortened_and_a_long_remedy_wrapped():
    remedy = "Settle it with --decimal-mark. " * 8
    lines = describe(Refused(Problem("unclear", remedy, "a.csv", 2, "山" * 10**6))).splitlines()
    assert max(map(width_of, lines)) <= 80
    assert lines[1].endswith("山...")
    assert " ".join(lines[2:]).split() == remedy.split()


def test_quoted_input_cannot_act_on_the_terminal():
    assert describe(refusal("'\x1b[2J' is unknown", "Drop\n\u202e.")).splitlines() == [
        r"error: '\x1b[2J' is unknown",
        r"  Drop\n\u202e.",
    ]
