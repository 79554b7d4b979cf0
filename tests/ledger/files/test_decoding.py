import pytest

from domain.problems import Refused
from ledger.files.decoding import to_text

NAMES = ["José", "Zoë", "Ñ", "O’Day", "€5", "Bo\xa0Yu", "ÉÉ", "Œuvre", "½", "Ângela", "“Al”"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_files_are_never_guessed_wrongly(encoding):
    for name in NAMES:
        files = f"player\n{name}", f"time,player\r\n1,{name},5\r\n", f'[casino]\nname = "{name}"'
        for text in files:
            assert to_text(text.encode(encoding)) == text.replace("\r", "")


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("title", ["OTTO's Card Room", "MZ Lounge", "BM Casino"])
def test_a_title_that_starts_like_another_kind_of_file(encoding, title):
    text = f"{title}\ntable,player\n" + "MZ1,Ana\n" * 600 + "MZ1,José\nMZ1,Zoë\n"
    assert to_text(text.encode(encoding)) == text


def test_bytes_that_do_not_decode_are_located():
    with pytest.raises(Refused, match=r"house\.toml, line 2: this is not text"):
        to_text('name = "José"\n'.encode("cp1252") + b"# \x81\n", "house.toml")
