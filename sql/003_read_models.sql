-- The read models. All of them can be thrown away and rebuilt from the log. Money is in cents.
--
-- One file serves both databases. PostgreSQL gets it with each text column in the "C" collation,
-- so that both sort alike, and with SQLite's storage hint after a table left off.

-- One row: the layout of these tables, and how far into the log they reach.
CREATE TABLE IF NOT EXISTS projected (
    layout   BIGINT PRIMARY KEY,
    position BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS casino (
    position BIGINT PRIMARY KEY,
    settings TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS house_tables (
    table_name      TEXT PRIMARY KEY,
    game            TEXT NOT NULL,
    rules           TEXT NOT NULL,
    has_fee_box     BIGINT NOT NULL,
    has_jackpot     BIGINT NOT NULL,
    opening_tray    BIGINT NOT NULL,
    opening_jackpot BIGINT NOT NULL,
    opened_on       TEXT NOT NULL,
    retired_on      TEXT
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS rule_changes (
    position     BIGINT PRIMARY KEY,
    table_name   TEXT NOT NULL,
    applies_from TEXT NOT NULL,
    rules        TEXT NOT NULL
) WITHOUT ROWID;

-- Each player's first spelling, which is the one that events use.
CREATE TABLE IF NOT EXISTS players (
    folded TEXT PRIMARY KEY,
    player TEXT NOT NULL
) WITHOUT ROWID;

-- A row for each heading in the log.
CREATE TABLE IF NOT EXISTS bookings (
    position    BIGINT PRIMARY KEY,
    size        BIGINT NOT NULL,
    entry       TEXT NOT NULL,
    act         TEXT NOT NULL, -- booked, rebooked, reversed, restatement, hand-gap, resolution
    kind        TEXT NOT NULL,
    table_name  TEXT,
    label       TEXT,
    day         TEXT NOT NULL,
    posting_day TEXT NOT NULL,
    played_at   TEXT,
    recorded_at TEXT NOT NULL,
    recorded_by TEXT NOT NULL,
    approved_by TEXT,
    reason      TEXT,
    fingerprint TEXT
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS bookings_by_entry ON bookings (entry);
CREATE INDEX IF NOT EXISTS bookings_by_day ON bookings (posting_day);

-- The latest version of each entry that can be reversed.
CREATE TABLE IF NOT EXISTS entries (
    entry       TEXT PRIMARY KEY,
    kind        TEXT NOT NULL,
    day         TEXT NOT NULL,
    table_name  TEXT,
    label       TEXT,
    played_at   TEXT,
    status      TEXT NOT NULL, -- live, void or reversed
    fingerprint TEXT,
    position    BIGINT NOT NULL,
    number      BIGINT, -- the label's value, if it is a whole number
    dealer      TEXT,
    player      TEXT,   -- a slip's
    cents       BIGINT  -- a slip's or an adjustment's
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS entries_by_table ON entries (table_name, kind, day, number);
CREATE INDEX IF NOT EXISTS entries_by_day ON entries (day, kind);

-- What each booking did to each account, net.
CREATE TABLE IF NOT EXISTS postings (
    account     TEXT NOT NULL,
    posting_day TEXT NOT NULL,
    position    BIGINT NOT NULL,
    cents       BIGINT NOT NULL,
    PRIMARY KEY (account, posting_day, position)
) WITHOUT ROWID;

-- Totals are kept twice, by posting day and by month, so that a long period reads few rows.
-- The grain is 'day' or 'month', and the span is the day, or the month's first seven characters.
CREATE TABLE IF NOT EXISTS player_totals (
    grain       TEXT NOT NULL,
    span        TEXT NOT NULL,
    player      TEXT NOT NULL,
    hands       BIGINT NOT NULL,
    wagered     BIGINT NOT NULL,
    fees        BIGINT NOT NULL,
    won         BIGINT NOT NULL,
    buy_ins     BIGINT NOT NULL,
    cash_outs   BIGINT NOT NULL,
    tips        BIGINT NOT NULL,
    adjustments BIGINT NOT NULL,
    PRIMARY KEY (grain, span, player)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS player_totals_by_player ON player_totals (player, grain, span);

CREATE TABLE IF NOT EXISTS hand_totals (
    grain      TEXT NOT NULL,
    span       TEXT NOT NULL,
    table_name TEXT NOT NULL,
    hands      BIGINT NOT NULL,
    PRIMARY KEY (grain, span, table_name)
) WITHOUT ROWID;

-- What each flow added to each account. All players together are the account 'players'.
CREATE TABLE IF NOT EXISTS account_totals (
    grain   TEXT NOT NULL,
    span    TEXT NOT NULL,
    account TEXT NOT NULL,
    flow    TEXT NOT NULL,
    late    BIGINT NOT NULL, -- 1 for prior-period items
    cents   BIGINT NOT NULL,
    PRIMARY KEY (grain, span, account, flow, late)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS account_totals_by_account ON account_totals (account, grain, span);

CREATE TABLE IF NOT EXISTS findings (
    id             TEXT PRIMARY KEY,
    entry          TEXT NOT NULL,
    day            TEXT NOT NULL,
    posting_day    TEXT NOT NULL,
    table_name     TEXT NOT NULL,
    hand           TEXT NOT NULL,
    play_order     TEXT NOT NULL,
    kind           TEXT NOT NULL,
    player         TEXT,
    expected_cents BIGINT,
    actual_cents   BIGINT,
    expected_text  TEXT,
    actual_text    TEXT,
    detail         TEXT NOT NULL,
    status         TEXT NOT NULL, -- open, resolved or withdrawn
    resolved_by    TEXT,
    reason         TEXT
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS findings_by_entry ON findings (entry);
CREATE INDEX IF NOT EXISTS findings_by_day ON findings (day, table_name, kind);
CREATE INDEX IF NOT EXISTS findings_by_posting_day ON findings (posting_day);

-- Everything that moved each jackpot, in play order. A closed day's count is a step too.
CREATE TABLE IF NOT EXISTS jackpot_steps (
    table_name TEXT NOT NULL,
    play_order TEXT NOT NULL,
    entry      TEXT NOT NULL,
    cents      BIGINT NOT NULL,
    counted    BIGINT,
    PRIMARY KEY (table_name, play_order)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS jackpot_claims (
    entry   TEXT PRIMARY KEY,
    winner  TEXT,
    derived BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS jackpot_awards (
    entry   TEXT NOT NULL,
    party   TEXT NOT NULL,
    paid    BIGINT NOT NULL,
    covered BIGINT NOT NULL, -- the part that the tray bore
    wager   BIGINT NOT NULL, -- the party's jackpot bet in that hand
    PRIMARY KEY (entry, party)
) WITHOUT ROWID;

-- Counted cells, other than those that came after their day had closed.
CREATE TABLE IF NOT EXISTS counts (
    table_name TEXT NOT NULL,
    day        TEXT NOT NULL,
    cell       TEXT NOT NULL,
    cents      BIGINT NOT NULL,
    PRIMARY KEY (table_name, cell, day)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS closes (
    day                TEXT PRIMARY KEY,
    position           BIGINT NOT NULL,
    recorded_at        TEXT NOT NULL,
    recorded_by        TEXT NOT NULL,
    approved_by        TEXT NOT NULL,
    reason             TEXT,
    variance_threshold BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS closed_checks (
    day        TEXT NOT NULL,
    table_name TEXT NOT NULL,
    check_name TEXT NOT NULL,
    expected   BIGINT NOT NULL,
    counted    BIGINT,
    PRIMARY KEY (day, table_name, check_name)
) WITHOUT ROWID;
