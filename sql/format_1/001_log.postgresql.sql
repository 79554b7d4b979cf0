-- The log, in the eventsourcing library's layout, with each event's Merkle leaf hash beside it.
CREATE TABLE pitledger_events (
    notification_id    bigint PRIMARY KEY,        -- the position: from 1, without gaps
    originator_id      text COLLATE "C" NOT NULL, -- the entry, which names the stream
    originator_version bigint NOT NULL,
    topic              text COLLATE "C" NOT NULL, -- the event's type and version
    state              bytea NOT NULL,            -- JSON, exactly as hashed
    leaf_hash          bytea NOT NULL
);
-- Only headings are indexed by stream. The rest of a booking follows its heading in the log.
CREATE UNIQUE INDEX pitledger_events_headings ON pitledger_events (originator_id, originator_version)
WHERE topic LIKE 'Entry%';

-- The roots of complete subtrees, so that a proof reads few leaves.
CREATE TABLE tree_nodes (
    height integer NOT NULL,
    number bigint NOT NULL,
    hash   bytea NOT NULL,
    PRIMARY KEY (height, number)
);

-- One row: where the log ends. Every writer locks it first.
CREATE TABLE log_head (
    format_version integer NOT NULL,
    position       bigint NOT NULL,
    frontier       bytea NOT NULL, -- the roots of the tree's complete subtrees, tallest first
    recorded_at    text NOT NULL
);
INSERT INTO log_head VALUES (1, 0, '', '');
