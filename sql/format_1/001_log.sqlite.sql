-- The log, in the eventsourcing library's layout, with each event's Merkle leaf hash beside it.
CREATE TABLE pitledger_events (
    notification_id    INTEGER PRIMARY KEY, -- the position: from 1, without gaps
    originator_id      TEXT NOT NULL,       -- the entry, which names the stream
    originator_version INTEGER NOT NULL,
    topic              TEXT NOT NULL,       -- the event's type and version
    state              BLOB NOT NULL,       -- JSON, exactly as hashed
    leaf_hash          BLOB NOT NULL
);
-- Only headings are indexed by stream. The rest of a booking follows its heading in the log.
CREATE UNIQUE INDEX pitledger_events_headings ON pitledger_events (originator_id, originator_version)
WHERE topic LIKE 'Entry%';

-- The roots of complete subtrees, so that a proof reads few leaves.
CREATE TABLE tree_nodes (
    height INTEGER NOT NULL,
    number INTEGER NOT NULL,
    hash   BLOB NOT NULL,
    PRIMARY KEY (height, number)
) WITHOUT ROWID;

-- One row: where the log ends.
CREATE TABLE log_head (
    format_version INTEGER NOT NULL,
    position       INTEGER NOT NULL,
    frontier       BLOB NOT NULL, -- the roots of the tree's complete subtrees, tallest first
    recorded_at    TEXT NOT NULL
);
INSERT INTO log_head VALUES (1, 0, x'', '');
