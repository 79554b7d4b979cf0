-- Each general-ledger account before the period and at its end, with debits positive.
-- A ledger's first openings are posted on 0001-01-01, and come before every period.
SELECT
    CASE WHEN total <> 'group' THEN property END AS property,
    account,
    CASE WHEN total = 'none' THEN sub_account ELSE '' END AS sub_account,
    SUM(IF(day < first_day OR day = DATE '0001-01-01', cents, 0)) AS opening,
    SUM(cents) AS balance
FROM general_ledger CROSS JOIN asked
WHERE day <= last_day
GROUP BY 1, 2, 3
ORDER BY 1, 2, 3
