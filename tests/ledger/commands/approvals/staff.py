"""A room with staff, in the working folder: Ana and Bo ask, and Lee and Max approve too."""

from pathlib import Path

from ledger import Ledger
from tests.support import EXAMPLE

PEOPLE = ("ana", "bo", "lee", "max", "eve", "zed")  # the last two are strangers
STAFF = {"Ana": False, "Bo": False, "Lee": True, "Max": True}
REVERSE = ("reverse", "--entry", "buy-in/B2", "--reason", "mistyped")
CLOSE = ("close-day", "2026-03-01", "--accept-variances", "--reason", "recounted")


def write_house(staff=STAFF, *, keys=None, old="", new=""):
    text = (EXAMPLE / "house.toml").read_text().replace(old, new)
    for name, approves in staff.items():
        key = (keys or {}).get(name, name.lower())
        text += f'\n[staff.{name}]\nkey = "{key}.pub"\napproves = {str(approves).lower()}\n'
    Path("house.toml").write_text(text)
    return "house.toml"


def by(name):
    return "--sign-with", f"{name}.key"


def hire(cli):
    for name in PEOPLE:
        Ledger.keygen(name)
    assert cli("setup", write_house()).code == 0


def ask(cli, *command, asker="ana"):
    ran = cli(*command, *by(asker), "--format", "json")
    assert ran.code == 1, ran
    return ran.json["request"]


def both_sign(cli, *command, asker="ana", approver="lee"):
    ran = cli("approve", ask(cli, *command, asker=asker), *by(approver))
    assert ran.code == 0, ran
    return ran


def waiting(cli):
    return [row["id"] for row in cli("requests", "--format", "json").json]
