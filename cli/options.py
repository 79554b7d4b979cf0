"""The options that many commands share, and the Ledger that they describe."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from inspect import getdoc
from pathlib import Path
from typing import Any, TypeVar

import click

from cli.output import STDOUT_IS_TAKEN, notice
from cli.render import FORMATS
from cli.render.progress import progress_bar
from ledger import Ledger
from ledger.frontend import STANDARD_OUTPUT, protect_inputs, refusal

_Function = TypeVar("_Function", bound=Callable[..., Any])
Decorator = Callable[[_Function], _Function]

PATH = click.Path(path_type=Path, readable=False)  # the ledger explains a bad path better
PASSPHRASE = "PITLEDGER_PASSPHRASE"
_SETTINGS, _OUTPUTS = "pitledger.settings", "pitledger.outputs"


def _together(*decorators: Decorator[Any]) -> Decorator[Any]:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def _setting(name: str, **attributes: Any) -> Decorator[Any]:
    """An option for open_ledger, which the command's own function never sees."""

    def keep(context: click.Context, _: click.Parameter, value: object) -> None:
        if value is not None:
            context.meta.setdefault(_SETTINGS, {})[name.replace("-", "_")] = value

    return click.option(f"--{name}", expose_value=False, callback=keep, **attributes)


def noting_output(
    context: click.Context, option: click.Parameter, path: Path | None
) -> Path | None:
    """The callback of whatever names a file to write. A dash is standard output."""
    if path != STANDARD_OUTPUT:
        context.meta.setdefault(_OUTPUTS, []).extend(filter(None, [path]))
        return path
    if option.name == "output" and not option.required:  # it goes there anyway
        return None
    context.meta[STDOUT_IS_TAKEN] = True
    return path


def required_output_option(help_text: str = "Write to this file.") -> Decorator[Any]:
    return click.option(
        "--output", type=PATH, metavar="FILE", required=True, callback=noting_output, help=help_text
    )


def connection_options(*, hidden: bool) -> Decorator[Any]:
    db_help = "A SQLite file or a postgresql:// URL. Default: PITLEDGER_DB, else pitledger.db."
    schema_help = "This casino's schema on a PostgreSQL server. Default: PITLEDGER_SCHEMA."
    wait_help = "How long to queue behind another writer. Default: 60."
    return _together(
        _setting("db", metavar="TARGET", help=db_help, hidden=hidden),
        _setting("schema", metavar="NAME", help=schema_help, hidden=hidden),
        _setting("wait", metavar="SECONDS", type=float, help=wait_help, hidden=hidden),
    )


def command(
    name: str, *examples: str, group: str = ""
) -> Callable[[Callable[..., Any]], click.Command]:
    """A command that also takes --db, --schema and --wait. An example is what follows its name."""

    def build(function: Callable[..., Any]) -> click.Command:
        lines = "".join(f"\n  pitledger {group}{name} {example}".rstrip() for example in examples)
        shown = f"\n\n\b\nExample{'s' * (len(examples) > 1)}:{lines}" if examples else ""
        built = click.command(name, help=f"{getdoc(function)}{shown}")
        return built(connection_options(hidden=True)(function))

    return build


hidden_by_option = _setting("by", hidden=True)
by_option = _setting("by", metavar="NAME", help="Who is recording this. Default: your login name.")
sign_with_option = _setting(
    "sign-with", type=PATH, metavar="NAME.key", help="Your own key, where the ledger has staff."
)
replay_option = _setting(
    "replay", is_flag=True, default=None, help="Work from the events alone, which is slower."
)
as_of_option = _together(
    click.option(
        "--as-of",
        metavar="N|TIME",
        help="What the ledger knew at this log position, recording time or day's end.",
    ),
    replay_option,
)
period_options = _together(
    click.option("--day", metavar="DAY", help="One gaming day, such as 2026-03-01."),
    click.option("--month", metavar="MONTH", help="One month, such as 2026-03."),
    click.option("--from", "first", metavar="DAY", help="The first gaming day."),
    click.option("--to", "last", metavar="DAY", help="The last gaming day."),
)
scope_options = _together(period_options, as_of_option)
finding_filters = _together(
    click.option("--table", metavar="TABLE", help="Only this table's."),
    click.option("--hand", metavar="HAND", help="Only this hand's."),
    click.option("--kind", metavar="KIND", help="Such as wrong-payout."),
    click.option("--player", metavar="ID", help="Only this player's."),
    click.option("--dealer", metavar="ID", help="Only this dealer's."),
    click.option(
        "--min-cost", metavar="AMOUNT", help="Only those of this much or more, either way."
    ),
)
output_option = click.option(
    "--output", type=PATH, metavar="FILE", callback=noting_output, help="Write to this file."
)
report_options = _together(
    click.option(
        "--format",
        "form",
        type=click.Choice(FORMATS),
        help="Default: as the name of --output ends, else table. With excel-csv, Excel keeps"
        " accents and leading zeros.",
    ),
    output_option,
)
summary_option = click.option(
    "--format", "form", type=click.Choice(["table", "json"]), default="table", help="For scripts."
)


approver_options = _together(
    click.option(
        "--approved-by", metavar="NAME", help="A second person, where there are no staff."
    ),
    sign_with_option,
    by_option,
)


def signoff_options(*, required: bool = True) -> Decorator[Any]:
    reason = click.option("--reason", required=required, help="Why. It is kept for good.")
    return _together(reason, approver_options)


def ledger_settings() -> dict[str, Any]:
    """What --db, --schema, --wait and --by were given as."""
    return dict(click.get_current_context().meta.get(_SETTINGS, {}))


def _passphrase() -> str | Callable[[Path], str] | None:
    """A locked key's passphrase, or a function that asks for it once at the terminal."""
    if (given := os.environ.get(PASSPHRASE)) or not is_attended():
        return given or None
    return cache(lambda key: click.prompt(f"Passphrase for {key.name}", hide_input=True, err=True))


def is_attended() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ledger_opener() -> Callable[..., Ledger]:
    """Opens the Ledger that the options and the environment name."""
    settings = ledger_settings()
    target = settings.pop("db", os.environ.get("PITLEDGER_DB") or "pitledger.db")
    if not target:  # as when a script's variable is not set
        raise refusal("--db is empty", "Give a file or a postgresql:// URL, or leave --db out.")
    settings.setdefault("schema", os.environ.get("PITLEDGER_SCHEMA") or None)
    return partial(Ledger, target, **settings)


@contextmanager
def open_ledger(work: str = "Replaying") -> Iterator[Ledger]:
    """`work` labels the progress bar, should there be time for one."""
    with (
        progress_bar(work) as progress,
        ledger_opener()(notify=notice, progress=progress, passphrase=_passphrase()) as ledger,
    ):
        protect_inputs(ledger, click.get_current_context().meta.get(_OUTPUTS, []))
        yield ledger
