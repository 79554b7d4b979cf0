"""Whether today's answer keeps a released one: fields may be added, and none may change."""

import json

from tests.releases.frozen import ask
from tests.support import examples


def changed_answers(release, connection, *, of_each_command=False):
    """With `of_each_command`, each command is asked once of the present and once of the past.

    That serves where another test asks every question, and only the way into the ledger differs.
    """
    questions = release.record["questions"]
    if of_each_command and examples(1) == 1:
        first = {(line.split()[0], "--as-of" in line): line for line in reversed(questions)}
        questions = {line: questions[line] for line in first.values()}
    return [
        f"{line}: {difference}"
        for line, answer in questions.items()
        for difference in differences(
            release, answer, _uncorrected(release, line, ask(connection, line))
        )
    ]


def _uncorrected(release, line, answer):
    """Today's answer to one question, without the changes to it that CHANGELOG.md lists."""
    if release.version >= 3:
        return answer
    if line.startswith("reconcile --day 2026-03-03"):  # any row of status now gives exit code 1
        return answer | {"code": 0} if answer["code"] == 1 else answer
    if line.startswith("changes"):  # it now also lists later entries and changes of settings
        rows = [row for row in answer["out"] if row["report"] not in ("later", "settings")]
        return answer | {"out": rows}
    if line.startswith("report exceptions --day"):  # it now also lists what was posted later
        return answer | {"out": [row for row in answer["out"] if row["day"] <= line.split()[3]]}
    if not (release.version == 1 and line.startswith("days") and isinstance(answer["out"], list)):
        return answer
    # Release 1 let a closed day's `open_findings` change. That figure is now `open_now`.
    rows = [
        row | {"open_findings": row["open_now"]} if row["status"] == "closed" else row
        for row in answer["out"]
    ]
    return answer | {"out": rows}


def changed_views(release, stored):
    def as_text(rows):  # PostgreSQL has types of its own for what SQLite keeps as text
        return sorted([str(_parsed(cell)) for cell in row] for row in rows)

    for name, view in release.record["views"].items():
        columns = view["columns"]
        today = stored.select(", ".join(columns), name)
        yield from differences(release, as_text(view["rows"]), as_text(today), name)


def _parsed(cell):
    is_object = isinstance(cell, str) and cell.startswith("{")
    return json.dumps(json.loads(cell) if is_object else cell, sort_keys=True, default=str).strip(
        '"'
    )


def _as_released_revenue(released, row):
    """`drop` is now `buy_ins`, and the books stand in for a count that a closed day lacks."""
    renamed = {name.replace("buy_ins", "drop"): value for name, value in row.items()}
    counted = ("counted_drop", "gross_revenue", "counted_hold") if row["uncounted"] else ()
    return renamed | {name: None for name in counted if released.get(name) is None}


def _without_chips(rows):
    """The house's chips are no longer an asset or equity, which changes these accounts alone.

    A journal's transactions that held nothing else are gone, so the rest are numbered anew.
    """
    changed = ("ChipsInPlay", "HouseChips", "OtherChips", "Equity:Opening")
    kept = (row for row in rows if not any(name in row["account"] for name in changed))
    return [{name: value for name, value in row.items() if name != "transaction"} for row in kept]


def _is_general_ledger(rows):
    return isinstance(rows, list) and all(
        isinstance(row, dict) and row.keys() >= {"account", "debit"} for row in rows
    )


def _as_released_form(released, row):
    """A form's row in `status` says when it is due, and its command takes the row's own id."""
    item = released["next"].split()[2]
    detail = row["detail"].partition("; it is due by")[0]
    return row | {"detail": detail, "next": row["next"].replace(row["id"], item)}


def _released_tax_lines(rows):
    added = ("tournament-fees", "unpaid-markers", "taxable")
    return [row for row in rows if not (isinstance(row, dict) and row.get("line") in added)]


def _without_changes_in_3(released, today, where):
    if where.endswith(".status") and (released, today) == ("ok", "unchecked"):
        today = "ok"  # a count that nothing can be compared with is no longer called ok
    if isinstance(today, dict) and today.get("proved") == "booked":
        # An unsigned receipt no longer says that its entry was live at the checkpoint.
        claimed = {"status": "live", "position": today["position"]}
        today = today | {"story": today["story"] | claimed}
    if isinstance(today, dict) and today.keys() >= {"revenue", "buy_ins", "uncounted"}:
        today = _as_released_revenue(released, today)
    if isinstance(today, dict) and "mark-filed" in str(today.get("next")) and released.get("next"):
        today = _as_released_form(released, today)
    if isinstance(today, list):
        today = _released_tax_lines(today)
    if _is_general_ledger(released) and _is_general_ledger(today):
        released, today = _without_chips(released), _without_chips(today)
    if isinstance(today, dict) and today.get("verified") and "notices" in today:
        # The jackpots' read model is now kept by fund, so an older one cannot be compared.
        notices = [
            one
            for one in today["notices"]
            if "not checked: jackpot_steps, jackpot_awards." not in one
        ]
        today = today | {"notices": notices}
    return released, today


def differences(release, released, today, where=""):
    """Each released value that today's answer lacks or has changed."""
    if release.version < 3:
        released, today = _without_changes_in_3(released, today, where)
    if isinstance(released, dict) and isinstance(today, dict):
        for field, value in released.items():
            if field in today:
                yield from differences(release, value, today[field], f"{where}.{field}")
            else:
                yield f"{where}.{field} is gone"
    elif isinstance(released, list) and isinstance(today, list):
        if len(released) != len(today):
            yield f"{where} had {len(released)} items and has {len(today)}"
        else:
            for index, (before, now) in enumerate(zip(released, today, strict=True)):
                yield from differences(release, before, now, f"{where}[{index}]")
    elif released != today or type(released) is not type(today):
        yield f"{where} was {released!r:.200} and is {today!r:.200}"


def fields(value, where=""):
    """The fields in a JSON value, each with its type, for answers whose values may differ."""
    if isinstance(value, dict):
        return {path for name, item in value.items() for path in fields(item, f"{where}.{name}")}
    if isinstance(value, list):
        return {f"{where}: list"} | {path for item in value for path in fields(item, f"{where}[]")}
    return {f"{where}: {type(value).__name__}"}
