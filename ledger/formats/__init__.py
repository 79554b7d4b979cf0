"""The forms in which results are written: commands, CSV, workbooks, journals and the page."""
