"""A program written against a release keeps working: all that it could name is still there."""

from pathlib import Path

from tests.releases import surface
from tests.releases.compare import fields
from tests.releases.frozen import answering_status, ask, fill_inbox

POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL")
# CHANGELOG.md has the upgrade step for each.
CHANGED_IN_3 = (
    "Ledger.nightly: formats has another default",
    "Ledger.nightly: page is gone",
    "Ledger.nightly: workbook is gone",
    "Reconciliation.not_held is gone",
    "Report.for_people is gone",
)


def broken_inputs(released, today):
    """How an option or an argument has come to refuse what it took."""
    if today is None:
        yield "is gone"
        return
    if today["required"] and not released["required"]:
        yield "is now required"
    if today["flag"] != released["flag"] or (released["many"] and not today["many"]):
        yield "takes another number of values"
    if today["choices"] and not (
        released["choices"] and {*released["choices"]} <= {*today["choices"]}
    ):
        yield "takes fewer choices"


def broken_command(released, today):
    old, new = (
        command["options"] | dict(enumerate(command["arguments"])) for command in (released, today)
    )
    for name, facts in old.items():
        yield from (f"{name} {how}" for how in broken_inputs(facts, new.get(name)))
    yield from (f"{name} is new and required" for name in new.keys() - old if new[name]["required"])


def broken_call(released, today):
    old, new = (
        {each["name"]: each for each in listed if each["kind"] != "VAR_KEYWORD"}
        for listed in (released, today)
    )
    for name, parameter in old.items():
        if name not in new:
            yield f"{name} is gone"
        elif parameter["default"] not in (None, new[name]["default"]):
            yield f"{name} has another default"
        elif parameter["kind"] in POSITIONAL and (list(old).index(name), parameter["kind"]) != (
            list(new).index(name),
            new[name]["kind"],
        ):
            yield f"{name} has moved"
    yield from (
        f"{name} is new and required" for name in new.keys() - old if new[name]["default"] is None
    )


def test_every_command_and_option_is_still_there(release):
    today = surface.commands()
    assert release.surface["commands"].keys() <= today.keys()
    broken = [
        f"{path}: {how}"
        for path, command in release.surface["commands"].items()
        for how in broken_command(command, today[path])
    ]
    assert broken == []


def test_every_python_name_is_still_there(release):
    today, broken = surface.python_names(), []
    assert release.surface["python"].keys() <= today.keys()
    for name, facts in release.surface["python"].items():
        assert set(facts["bases"]) <= set(today[name]["bases"]), name
        members = today[name]["members"]
        for member, parameters in facts["members"].items():
            if member not in members or (parameters is None) != (members[member] is None):
                broken.append(f"{name}.{member} is gone, or is not used in the same way")
            elif parameters is not None:
                broken += [
                    f"{name}.{member}: {how}" for how in broken_call(parameters, members[member])
                ]
    assert [each for each in broken if not each.startswith(CHANGED_IN_3)] == []


def test_the_same_commands_and_house_files_give_the_same_fields(release, no_pages):
    """The frozen house files use every key of their release."""
    connection = ["--db", "new.db"]
    fill_inbox(Path())
    for step in release.record["story"] + release.record["epilogue"]:
        answer = ask(connection, answering_status(connection, step["line"]))
        assert answer["code"] == step["code"], step["line"]
        # A close used to warn of the rows that it passed over, and now none is passed over.
        gone = {".warnings[]: str"} if step["line"].startswith("close-day") else set()
        assert fields(step["out"]) - gone <= fields(answer["out"]), step["line"]
