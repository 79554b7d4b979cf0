"""Findings for people: a line that says which, and a sentence that says what went wrong."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from cli.render.screen import Screen
from ledger import Report
from ledger.frontend import Value, wrap

_INDENT = "    "


def findings_text(report: Report, screen: Screen) -> str:
    blocks = [[screen.bold(screen.showable(report.title))]]
    for (day, table), findings in groupby(report, key=lambda row: (row["day"], row["table"])):
        lines = [line for finding in findings for line in _lines(finding, screen)]
        blocks.append([screen.bold(screen.showable(f"{day}, table {table}")), *lines])
    still_open = sum(finding["status"] == "open" for finding in report)
    summary = f"{len(report):,} listed, {still_open:,} open." if report.rows else "None."
    blocks.append([summary, *report.notes])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _lines(finding: Mapping[str, Value], screen: Screen) -> Iterator[str]:
    head = "  {id}  hand {hand}  {kind}  {status}".format_map(finding)
    head += f"  dealer {finding['dealer']}" if finding["dealer"] else ""
    head += f"  cost {finding['cost']:,}" if finding["cost"] else ""
    yield screen.showable(head)
    sentences = [f"{finding['player'] or 'The hand'}: {finding['detail']}."]
    if finding["status"] == "resolved":
        sentences.append(f"Resolved by {finding['resolved_by']}: {finding['reason']}")
    if finding["since_close"]:
        was = f"It was {finding['at_close']} at the close. " if finding["at_close"] else ""
        sentences.append(f"{was}After the close: {finding['since_close']}.")
    for sentence in sentences:
        for line in wrap(screen.showable(sentence), screen.width - len(_INDENT)):
            yield _INDENT + line
