"""What the desk calls things. Whatever is not listed here is called by its own name."""

import re

from markupsafe import Markup

from ledger.frontend import NextStep, Parameter, parts_of, plain, words

_LABELS = {
    "accept": "Rows to accept",
    "accept_variances": "Accept every variance",
    "applies_from": "From",
    "approved_by": "Second person",
    "at": "At the time",
    "by": "Your name",
    "dates": "The dates are",
    "decided_too": "Decided ones too",
    "dry_run": "the preview",
    "expect_total": "Expected total",
    "first": "From",
    "ids": "Ids, with spaces between",
    "into": "Merge into",
    "is_new": "That id is new",
    "last": "To",
    "min_cost": "Least cost",
    "of": "Balances of",
    "only_open": "Open days only",
    "problems": "Only the problems",
    "rebook": "Bring back reversed entries",
    "ref": "Reference",
    "sign_with": "your key",
    "source": "From account",
    "target": "To account",
    "through": "Close the earlier days too",
    "to": "To cage",
}
# The name of each command as a button or a link, and what its page says about it.
_COMMANDS = {
    "accept": ("Accept", "Answer for the figure on the record. If it changes, it comes back."),
    "accept-clock": ("Vouch for the clock", ""),
    "adjust": ("Adjust", "Record chips or cash that really moved from one account to another."),
    "approve": ("Approvals", ""),
    "balances": ("Balances", "What each player, table or jackpot moved, and where it stands."),
    "buy-in": ("Buy-in", ""),
    "cash-out": ("Cash-out", ""),
    "close-day": ("Close the day", "Post the day's over/short, and freeze its figures."),
    "days": ("Gaming days", ""),
    "decline": ("Approvals", ""),
    "events": ("History", ""),
    "import": ("Add a file", ""),
    "import-statement": ("Add a bank statement", ""),
    "investigate": ("Likely causes", ""),
    "mark-filed": ("Mark as filed", "Record the number under which the form was filed."),
    "master": ("Master game report", ""),
    "merge-players": ("Merge players", "Make two ids one person in every report."),
    "paid-out": ("Paid-out", ""),
    "rebuild": ("a rebuild, which is not done at the desk", ""),
    "reconcile": ("Reconciliation", ""),
    "reopen-day": ("Reopen the day", ""),
    "resolve": ("Resolve", "Close a finding, with the reason."),
    "resolve-matching": ("Resolve many findings", ""),
    "retire": ("Retire a table", ""),
    "reverse-hand": ("Reverse a hand", "Book the mirror of a hand, by its table and number."),
    "setup": ("a change to the house file, which is not made at the desk", ""),
    "show": ("See the entry", ""),
    "status": ("What needs a person", "Everything that waits for an answer, by day."),
    "w2g": ("W-2G wins", ""),
    "write-off": ("Write off a marker", ""),
}


def label(name: str) -> str:
    """Of a field, a column or a parameter."""
    return _LABELS.get(name) or _spelt_out(name)


def title_of(command: str) -> str:
    name = command.removeprefix("report ").replace("balances ", "balances of ")
    return _COMMANDS[name][0] if name in _COMMANDS else _spelt_out(name)


def about(command: str, documented: object) -> str:
    """One sentence on a command: the desk's own, or else the first of its documentation."""
    first = re.split(r"(?<=\.)\s", (documented.__doc__ or "").strip())[0]
    return _COMMANDS.get(command, ("", ""))[1] or " ".join(first.replace("`", "").split())


def wording_of(part: str | NextStep | Parameter) -> str:
    if isinstance(part, NextStep):
        return title_of(part.command)
    if isinstance(part, Parameter):
        is_named_only = part.value is None or not isinstance(part.value, str | int)
        value = "" if is_named_only or part.value is True else f": {part.value}"
        return f"“{label(part.name)}{value}”"
    return part


def harmless(value: object) -> object:
    """Every value in a template comes through here, so that no step is ever shown as code."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return plain("".join(map(wording_of, parts_of(value))))
    return value


def stated(text: str) -> str:
    """A message as a sentence. One that starts with an id or a name keeps that spelling."""
    first, *rest = parts_of(text) or ("",)
    if isinstance(first, str) and re.match(r"[a-z']+ ", first):
        first = first[0].upper() + first[1:]
    stop = "" if text.endswith((".", "?")) or not text else "."
    return words(first, *rest, stop)


def _spelt_out(name: str) -> str:
    return re.sub("[_-]", " ", name).capitalize()
