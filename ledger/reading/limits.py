"""A bound on everything that a file can ask of the reader."""

MOST_LINE_CHARACTERS = 1_000_000
MOST_CELL_CHARACTERS = 10_000
MOST_COLUMNS = 16_384  # as many as a spreadsheet has
MOST_HAND_ROWS = 500
MOST_OPEN_HANDS = 10_000
MOST_TITLE_LINES = 100  # that are not empty, above the header
MOST_GZIP_RATIO = 200  # a play log packs about 12 to 1
GZIP_ALLOWANCE_BYTES = 16_000_000  # unpacked before the ratio counts
MOST_WORKBOOK_BYTES = 600_000_000  # unpacked
MOST_SHEET_CELLS = 16_000_000  # in the rectangle from A1 to the farthest cell
MOST_WORKBOOK_MEMORY_BYTES = 2_000_000_000
ENCODING_SHOWN_WITHIN_BYTES = 16_000_000  # text that is plain ASCII so far is read as UTF-8
MOST_PIPED_BYTES = 20_000_000_000  # a pipe is copied to a temporary file before it is read
