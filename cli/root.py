"""The tree of commands. A command's module is imported only when it is needed."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import click

from cli.options import connection_options, hidden_by_option
from ledger.frontend import suggestion

# Help headings, each with its commands as `name: module in cli.commands`.
Sections = Mapping[str, Mapping[str, str]]

_COMMANDS: Sections = {
    "Every day": {
        "serve": "serve",
        "import": "booking",
        "import-statement": "booking",
        "status": "status",
        "investigate": "status",
        "accept": "status",
        "close-day": "corrections",
    },
    "A closer look": {
        **dict.fromkeys(("reconcile", "findings", "days", "entries"), "balances"),
        **dict.fromkeys(("hand", "show"), "history"),
    },
    "Corrections": dict.fromkeys(
        ("reverse", "adjust", "resolve", "write-off", "reopen-day", "retire"), "corrections"
    ),
    "Patrons": dict.fromkeys(("merge-players", "mark-filed"), "patrons"),
    "Approvals": dict.fromkeys(("requests", "approve", "decline", "recover-staff"), "approvals"),
    "Reports": {
        "balances": "balances",
        "report": "report",
        "export": "export",
        "odds": "simulation",
    },
    "A group of casinos": dict.fromkeys(("warehouse", "group"), "group"),
    "Auditing": {
        **dict.fromkeys(("trace", "sample"), "tracing"),
        **dict.fromkeys(("changes", "events"), "history"),
        **dict.fromkeys(("verify", "keygen", "checkpoint", "receipt", "check-receipt"), "audit"),
    },
    "Setting up": {
        "demo": "demo",
        "template": "booking",
        "setup": "booking",
        "simulate": "simulation",
    },
    "Upkeep": {
        "nightly": "nightly",
        **dict.fromkeys(("archive", "restore"), "audit"),
        "rebuild": "booking",
        "accept-clock": "corrections",
    },
}


class LazyGroup(click.Group):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(invoke_without_command=True, no_args_is_help=False, **kwargs)

    def sections(self) -> Sections:
        return _COMMANDS

    def load(self, name: str, module: str) -> click.Command:
        members = vars(import_module(f"cli.commands.{module}")).values()
        commands = (member for member in members if isinstance(member, click.Command))
        return next(command for command in commands if command.name == name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in self.sections().values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        for section in self.sections().values():
            if cmd_name in section:
                return self.load(cmd_name, section[cmd_name])
        near = suggestion(cmd_name, self.list_commands(ctx))
        raise click.UsageError(f"there is no command '{cmd_name}'{near}", ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for heading, names in self.sections().items():
            summaries = {name: self.get_command(ctx, name).get_short_help_str(62) for name in names}
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), text) for name, text in summaries.items()])


def help_if_alone(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        click.echo(context.get_help(), err=True)
        context.exit(2)


@click.group(
    cls=LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 80},
    epilog="Exit codes: 0 done; 1 done, and a person is needed; 2 refused, with nothing stored;"
    " 3 the ledger fails verification; 4 the database is unreachable, full or busy.",
)
@connection_options(hidden=False)
@hidden_by_option
@click.version_option(package_name="pitledger", message="pitledger %(version)s")
@click.pass_context
def pitledger(context: click.Context) -> None:
    """A casino's books: tables, cage, jackpots, tax and general ledger.

    \b
    Examples:
      pitledger demo
      pitledger import --help
    """
    help_if_alone(context)
