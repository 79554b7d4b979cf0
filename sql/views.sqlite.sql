-- Views for auditors' own tools. Their names and columns are part of the ledger's format.
-- `cents` is a whole number. `amount` is the same sum in dollars, as text, since SQLite's only
-- other kind of number is a float: add up `cents`.

-- Every event, with the booking that it is part of.
CREATE VIEW IF NOT EXISTS audit_events AS
SELECT e.notification_id AS position,
       e.originator_id AS entry,
       e.originator_version AS version,
       substr(e.topic, 1, instr(e.topic, '/') - 1) AS type,
       b.position AS booking,
       b.table_name, b.day, b.posting_day, b.recorded_at, b.recorded_by,
       CAST(e.state AS TEXT) AS data
FROM pitledger_events e
LEFT JOIN bookings b
    ON b.position = (SELECT MAX(position) FROM bookings WHERE position <= e.notification_id);

-- What each booking did to each account, net. A booking's rows add up to zero.
CREATE VIEW IF NOT EXISTS audit_postings AS
SELECT p.position AS booking,
       b.entry, b.kind, b.act, b.table_name, b.day, p.posting_day, b.recorded_at, b.recorded_by,
       p.account, p.cents,
       printf('%s%d.%02d', substr('-', 1, p.cents < 0), abs(p.cents) / 100, abs(p.cents) % 100)
           AS amount
FROM postings p
JOIN bookings b ON b.position = p.position;

-- What each account holds now. Read from the monthly totals, which are far fewer than postings.
CREATE VIEW IF NOT EXISTS audit_balances AS
SELECT account, cents,
       printf('%s%d.%02d', substr('-', 1, cents < 0), abs(cents) / 100, abs(cents) % 100) AS amount
FROM (
    SELECT account, SUM(cents) AS cents
    FROM (
        SELECT account, cents FROM account_totals WHERE grain = 'month' AND account <> 'players'
        UNION ALL
        SELECT 'player:' || player, {player_balance}
        FROM player_totals WHERE grain = 'month'
    )
    GROUP BY account
);

-- Who made each booking. `login` is the machine's, and is given only where it differs from
-- `recorded_by`. `approval` says whether `approved_by` was typed, or signed with a key.
CREATE VIEW IF NOT EXISTS audit_bookings AS
SELECT b.position AS booking,
       b.entry, b.kind, b.act, b.table_name, b.day, b.posting_day, b.recorded_at, b.reason,
       b.recorded_by,
       (SELECT CASE WHEN lower(login) <> lower(b.recorded_by) THEN login END FROM logins
        WHERE first_position <= COALESCE(r.position, b.position)
        ORDER BY first_position DESC LIMIT 1) AS login,
       b.approved_by,
       CASE WHEN b.approved_by IS NULL THEN NULL WHEN r.position IS NULL THEN 'typed' ELSE 'signed' END
           AS approval
FROM bookings b
LEFT JOIN signed_stretches s ON s.first_position <= b.position
    AND s.position = (SELECT MIN(position) FROM signed_stretches WHERE position > b.position)
LEFT JOIN requests r ON r.entry = s.request;
