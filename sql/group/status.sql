-- What needed a person at each casino when it was last exported.
SELECT DISTINCT
    property, ordinal, id, kind, CAST(day AS STRING) AS day, table_name, cents AS amount, detail,
    next_step
FROM status CROSS JOIN asked
WHERE shown_from <= last_day AND shown_to >= first_day
ORDER BY property, ordinal
