"""Bytes into text, for every file that a person may have saved. chardet names the encoding."""

import codecs
from collections.abc import Iterable, Iterator

from domain.problems import Problem, Refused

LOST = "\udcff"  # stands for bytes that did not decode, so that a message can name their line
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
codecs.register_error("pitledger-lost", lambda error: (LOST, getattr(error, "end", 0)))


def encoding_of(content: bytes) -> str:
    import chardet  # slow to load, and a report never needs it

    found = chardet.detect(
        content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1, compat_names=False
    )["encoding"]
    return found if found and found != "ascii" else "utf-8"


def decoded(chunks: Iterable[bytes], encoding: str) -> Iterator[str]:
    return codecs.iterdecode(chunks, encoding, "pitledger-lost")


def to_text(content: bytes, name: str | None = None) -> str:
    """A small file's text, with no byte-order mark, and a line feed for every line break."""
    text = content.decode(encoding_of(content), "pitledger-lost")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if LOST in text:
        line = text.count("\n", 0, text.index(LOST)) + 1
        raise Refused(Problem("this is not text", "Save the file as UTF-8.", name, line))
    return text
