import subprocess

import pytest

from ledger.formats.command_line import shell_line

WORDS = ["tray:Pit 1", "A$(echo x)", "O'Neil", 'say "x"', "`id`", "a;b|c&d", "*", "~", "", "José"]


def test_plain_words_need_no_quotes():
    assert shell_line("pitledger", "reverse", "--entry", "fill/F-1", 10) == (
        "pitledger reverse --entry fill/F-1 10"
    )


def test_a_posix_shell_hands_back_each_word():
    line = shell_line("printf", r"%s\n", *WORDS, platform="linux")
    assert subprocess.check_output(["sh", "-c", line]).decode().splitlines() == WORDS


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"C:\books\play.csv", r"C:\books\play.csv"),
        ("tray:Pit 1", '"tray:Pit 1"'),
        ("O'Neil", '"O\'Neil"'),
        ("17,983", '"17,983"'),
        ("R&B 5%", '"R&B 5%"'),
        ("A$(calc)", '--% "A$(calc)"'),
        ('a"&calc', '--% "a""&calc"'),
        ("x%PATH%y", '--% "x"%"PATH"%"y"'),
        ("C:\\my books\\", '--% "C:\\my books\\\\"'),
        ("a\u201d|calc", '--% "a?|calc"'),
    ],
)
def test_one_line_serves_both_of_the_shells_of_windows(word, typed):
    assert shell_line("pitledger", word, platform="win32") == f"pitledger {typed}"
