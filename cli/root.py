"""The tree of commands. A command's module is imported only when it is needed."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import click

from cli.options import connection_options, hidden_by_option
from domain.problems import suggestion

# Help headings, each with its commands as `name: module in cli.commands`.
Sections = Mapping[str, Mapping[str, str]]

_COMMANDS: Sections = {
    "Getting started": {
        "demo": "demo",
        "template": "booking",
        "setup": "booking",
        "simulate": "simulation",
    },
    "Every day": {
        "import": "booking",
        "reconcile": "balances",
        "findings": "balances",
        "days": "balances",
        "close-day": "corrections",
        "nightly": "nightly",
    },
    "Corrections": dict.fromkeys(("reverse", "adjust", "resolve", "retire"), "corrections"),
    "Reports": {
        "balances": "balances",
        "report": "report",
        "export": "accounting",
        "odds": "simulation",
    },
    "History": {"entries": "balances", **dict.fromkeys(("hand", "events", "changes"), "history")},
    "Proof and upkeep": {
        **dict.fromkeys(("verify", "keygen", "checkpoint", "receipt", "check-receipt"), "audit"),
        **dict.fromkeys(("archive", "restore"), "audit"),
        "rebuild": "booking",
    },
}


class LazyGroup(click.Group):
    def __init__(self, *, sections: Sections, **kwargs: Any) -> None:
        super().__init__(invoke_without_command=True, no_args_is_help=False, **kwargs)
        self._sections = sections
        self._modules = {name: it for part in sections.values() for name, it in part.items()}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in self._modules:
            near = suggestion(cmd_name, self._modules)
            raise click.UsageError(f"there is no command '{cmd_name}'{near}", ctx)
        members = vars(import_module(f"cli.commands.{self._modules[cmd_name]}")).values()
        return next(it for it in members if isinstance(it, click.Command) and it.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self._modules))
        for heading, names in self._sections.items():
            summaries = {name: self.get_command(ctx, name).get_short_help_str(62) for name in names}
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), text) for name, text in summaries.items()])


def help_if_alone(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        click.echo(context.get_help(), err=True)
        context.exit(2)


@click.group(
    cls=LazyGroup,
    sections=_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 80},
    epilog="Exit codes: 0 done; 1 done, and a person is needed; 2 refused, with nothing stored;"
    " 3 the ledger fails verification; 4 the database is unreachable, full or busy.",
)
@connection_options(hidden=False)
@hidden_by_option
@click.version_option(package_name="pitledger", message="pitledger %(version)s")
@click.pass_context
def pitledger(context: click.Context) -> None:
    """A back-office ledger for casino table games.

    \b
    Example:
      pitledger demo
    """
    help_if_alone(context)
