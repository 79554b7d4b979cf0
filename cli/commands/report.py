"""The `report` group: a command for each registered report, and the audit page."""

from pathlib import Path
from typing import Any

import click

from cli.options import command, open_ledger, report_options, required_output_option, scope_options
from cli.output import say, show_report
from cli.render import Format
from cli.root import LazyGroup, Sections, help_if_alone
from ledger.frontend import REPORTS, Option, ReportType, as_typed, words, write_whole


def _command_for(kind: ReportType) -> click.Command:
    def show(form: Format | None, output: Path | None, **options: Any) -> None:
        with open_ledger() as ledger:
            drawn = ledger.report(kind.name, **options)
        show_report(drawn, form, output)

    show.__doc__ = kind.draw.__doc__
    built = command(kind.name, as_typed(words(kind.example)), group="report ")(
        scope_options(report_options(show))
    )
    built.params[:0] = (_option(name, option) for name, option in kind.options.items())
    return built


def _option(name: str, option: Option) -> click.Option:
    flag = f"--{name.replace('_', '-')}"
    if option.choices:
        return click.Option([flag], type=click.Choice(option.choices), help=option.help)
    return click.Option(
        [flag],
        metavar=option.metavar,
        is_flag=not option.metavar,
        multiple=option.repeats,
        help=option.help,
    )


@command("html", "--output audit.html", group="report ")
@scope_options
@required_output_option()
def html(output: Path, **scope: Any) -> None:
    """Write the audit report as one page.

    The page fetches nothing, so it can be sent by e-mail, and it prints with signature lines.
    """
    from ledger.frontend import page_bytes

    with open_ledger() as ledger:
        page = ledger.audit_page(**scope)
    write_whole(output, page_bytes(page))
    say(f"Wrote {output}: {page.period}, as known at position {page.source.position}.")


class _Reports(LazyGroup):
    def sections(self) -> Sections:
        sections: dict[str, dict[str, str]] = {}
        for kind in REPORTS.values():
            if kind.section:
                sections.setdefault(kind.section, {})[kind.name] = "report"
        sections["For review"]["html"] = "report"
        return sections

    def load(self, name: str, module: str) -> click.Command:
        return _command_for(REPORTS[name]) if name in REPORTS else super().load(name, module)


@click.group("report", cls=_Reports)
@click.pass_context
def report(context: click.Context) -> None:
    """The accountant's and the auditor's reports.

    \b
    Example:
      pitledger report master --day 2026-03-01
    """
    help_if_alone(context)
