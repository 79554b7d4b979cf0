"""What a front end needs beside the Ledger: the choices to offer, and the shapes to show.

The command line uses only this and `ledger`. These names may change between releases.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from domain.calendar import BEGINNING, FOREVER, Period, add_days
from domain.cards import JOKER
from domain.entries.actions import ACTIONS, slip_kinds
from domain.findings import FINDING_KINDS
from domain.ids import DEALER, MOST_ID_CHARACTERS
from domain.problems import not_text, refusal, suggestion
from domain.rules.review.authorship import approval_words, person_words
from domain.rules.status.kinds import STATUS_KINDS, counted_kinds, summary_of, tally_of
from domain.steps import (
    Blank,
    NextStep,
    Parameter,
    joined,
    parameter,
    parts_of,
    step,
    steps_in,
    words,
)
from ledger.files.access import create_folder
from ledger.files.writing import STANDARD_OUTPUT, file_error, make_folder, whole_file, write_whole
from ledger.formats.command_line import STOP_PARSING, as_typed, typed_report
from ledger.formats.reports import FORMATS, Format, format_named_by
from ledger.formats.screen import USUAL_WIDTH, Screen
from ledger.formats.text import counted, plain, width_of, wrap
from ledger.late_names import classes_from
from ledger.ledger import Ledger
from ledger.overwriting import refuse_to_overwrite_input
from projections.models.findings import STATUSES
from projections.models.register import entry_kinds
from projections.report import Kind, Option, Value, money
from projections.reports import REPORTS, ReportType

if TYPE_CHECKING:  # loaded only when they are drawn
    from domain.rules.intake.keying import slip_form
    from ledger.files.keys import PrivateKey
    from ledger.formats.csv import csv_lines, rows_csv
    from ledger.formats.json import json_array, json_lines, json_text, rows_json
    from ledger.formats.page import page_asset, page_bytes, share_page_parts
    from ledger.formats.table import table_text
    from ledger.formats.xlsx import MOST_ROWS, pack_bytes, workbook_bytes
    from ledger.reading.limits import MOST_PIPED_BYTES
    from ledger.reports.export import JOURNAL_FORMATS
    from ledger.results import Consequences, RefusedDryRun
    from projections.reports.audit_page.page import AuditPage
    from projections.reports.entries.hand_story import Chapter, SeatVerdict, StoryStep
    from projections.reports.lookup.count_form import CountForm
    from projections.reports.lookup.outline import MOST_OPEN_DAYS, Outline
else:
    __getattr__ = classes_from(
        "ledger.results",
        "projections.reports.entries.hand_story",
        csv_lines="ledger.formats.csv",
        rows_csv="ledger.formats.csv",
        json_array="ledger.formats.json",
        json_lines="ledger.formats.json",
        json_text="ledger.formats.json",
        rows_json="ledger.formats.json",
        MOST_ROWS="ledger.formats.xlsx",
        pack_bytes="ledger.formats.xlsx",
        workbook_bytes="ledger.formats.xlsx",
        JOURNAL_FORMATS="ledger.reports.export",
        table_text="ledger.formats.table",
        page_bytes="ledger.formats.page",
        page_asset="ledger.formats.page",
        share_page_parts="ledger.formats.page",
        slip_form="domain.rules.intake.keying",
        PrivateKey="ledger.files.keys",
        MOST_PIPED_BYTES="ledger.reading.limits",
        CountForm="projections.reports.lookup.count_form",
        MOST_OPEN_DAYS="projections.reports.lookup.outline",
        Outline="projections.reports.lookup.outline",
    )


def protect_inputs(ledger: Ledger, outputs: list[Path]) -> None:
    """Refuse an output file that would replace one of the files that the books come from."""
    for output in outputs:
        refuse_to_overwrite_input(output, ledger._session)
