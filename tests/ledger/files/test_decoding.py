import pytest

from domain.problems import Refused
from ledger.files.decoding import decoded, to_text

NAMES = ["José", "Zoë", "Ñ", "O’Day", "€5", "Bo\xa0Yu", "ÉÉ", "Œuvre", "½", "Ângela", "“Al”"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_files_are_never_guessed_wrongly(encoding):
    for name in NAMES:
        files = f"player\n{name}", f"time,player\r\n1,{name},5\r\n", f'[casino]\nname = "{name}"'
        for text in files:
            assert to_text(text.encode(encoding)) == text.replace("\r", "")


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("size", [1, 7, 4096])
def test_a_stream_whose_first_accent_comes_late(encoding, size):
    text = "table,player\n" + "MZ1,Ana\n" * 600 + "MZ1,José\nMZ1,Zoë\n"
    content = text.encode(encoding)
    assert "".join(decoded(content[n : n + size] for n in range(0, len(content), size))) == text


def test_a_feeds_line_waits_for_no_other():
    def feed():
        yield b"player\n"
        yield b"Jos\xe9\n"
        raise AssertionError("waited")

    texts = decoded(feed())
    assert (next(texts), next(texts)) == ("player\n", "José\n")


def test_a_mark_outranks_the_stated_encoding():
    for encoding in ("cp1250", "utf-8-sig", "utf-16"):
        assert "".join(decoded(["Łukasz\n".encode(encoding)], "cp1250")) == "Łukasz\n"


def test_bytes_that_do_not_decode_are_located():
    with pytest.raises(Refused, match=r"house\.toml, line 2: this is not text"):
        to_text('name = "José of the Card Room"\n'.encode() + b"# \xe9\n", "house.toml")
