"""The columns with which every worklist ends."""

from domain.house.casino import Controls
from domain.rules.worklists import Form, due_day
from projections.report import Column, Value

FORM_COLUMNS = (
    Column("due", "day"),
    Column("id"),
    Column("filed", "flag"),
    Column("filed_ref", minor=2),
    Column("item", minor=3),
    Column("note", below=True),
)


def form_cells(form: Form, shown: int, controls: Controls, *notes: str) -> tuple[Value, ...]:
    """The id is that of the amount `shown`, so a later change leaves a closed day's row alone."""
    name = form._replace(cents=shown).id
    ref, note = form.filing.ref if form.filing else None, "; ".join((*form.notes, *notes))
    return due_day(form.day, controls), name, form.is_filed, ref, form.item, note or None
