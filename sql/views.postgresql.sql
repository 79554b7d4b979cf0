-- Views for auditors' own tools. Their names and columns are part of the ledger's format.
-- `cents` is a whole number, and `amount` is the same sum in exact dollars.

-- Every event, with the booking that it is part of.
CREATE OR REPLACE VIEW audit_events AS
SELECT e.notification_id AS position,
       e.originator_id AS entry,
       e.originator_version AS version,
       split_part(e.topic, '/', 1) AS type,
       b.position AS booking,
       b.table_name, b.day, b.posting_day, b.recorded_at, b.recorded_by,
       convert_from(e.state, 'UTF8')::json AS data
FROM pitledger_events e
LEFT JOIN bookings b
    ON b.position = (SELECT MAX(position) FROM bookings WHERE position <= e.notification_id);

-- What each booking did to each account, net. A booking's rows add up to zero.
CREATE OR REPLACE VIEW audit_postings AS
SELECT p.position AS booking,
       b.entry, b.kind, b.act, b.table_name, b.day, p.posting_day, b.recorded_at, b.recorded_by,
       p.account, p.cents, p.cents * 0.01 AS amount
FROM postings p
JOIN bookings b ON b.position = p.position;

-- What each account holds now. Read from the monthly totals, which are far fewer than postings.
CREATE OR REPLACE VIEW audit_balances AS
SELECT account, SUM(cents)::bigint AS cents, SUM(cents) * 0.01 AS amount
FROM (
    SELECT account, cents FROM account_totals WHERE grain = 'month' AND account <> 'players'
    UNION ALL
    SELECT 'player:' || player, {player_balance}
    FROM player_totals WHERE grain = 'month'
) AS months
GROUP BY account;

-- Who made each booking. `login` is the machine's, and is given only where it differs from
-- `recorded_by`. `approval` says whether `approved_by` was typed, or signed with a key.
CREATE OR REPLACE VIEW audit_bookings AS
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
