-- What each table earned in the period, and in the month and the year up to the period's end.
WITH listed AS (
    SELECT
        gaming_tables.*,
        asked.*,
        -- A period with no end runs to the last day on which the casino posted anything.
        CASE WHEN last_day < DATE '9999-12-31' THEN last_day
             ELSE GREATEST(last_posting_day, first_day) END AS to_day
    FROM gaming_tables CROSS JOIN asked
),
earned AS (
    SELECT
        listed.*,
        gross_revenue, counted_drop, win, fees, buy_ins, markers, uncounted,
        day BETWEEN first_day AND last_day AS in_period,
        day <= to_day AND YEAR(day) = YEAR(to_day) AS in_year,
        day <= to_day AND YEAR(day) = YEAR(to_day) AND MONTH(day) = MONTH(to_day) AS in_month
    FROM listed LEFT JOIN revenue USING (property, table_name)
)
SELECT
    CASE WHEN total <> 'group' THEN property END AS property,
    CASE WHEN total = 'none' THEN ordinal END AS ordinal,
    CASE WHEN total = 'none' THEN table_name END AS table_name,
    CASE WHEN total = 'none' THEN game END AS game,
    -- These two are unknown while any open day waits for its count.
    CASE WHEN COUNT(*) FILTER (WHERE in_period AND gross_revenue IS NULL) = 0
         THEN SUM(IF(in_period, gross_revenue, 0)) END AS gross_revenue,
    CASE WHEN COUNT(*) FILTER (WHERE in_period AND counted_drop IS NULL) = 0
         THEN SUM(IF(in_period, counted_drop, 0)) END AS counted_drop,
    SUM(IF(in_period, win, 0)) AS win,
    SUM(IF(in_period, fees, 0)) AS fees,
    SUM(IF(in_period, buy_ins, 0)) AS buy_ins,
    SUM(IF(in_period, markers, 0)) AS markers,
    SUM(IF(in_period, uncounted, 0)) AS uncounted,
    SUM(IF(in_month, win + fees, 0)) AS month_revenue,
    SUM(IF(in_month, buy_ins, 0)) AS month_buy_ins,
    SUM(IF(in_month, markers, 0)) AS month_markers,
    SUM(IF(in_year, win + fees, 0)) AS year_revenue,
    SUM(IF(in_year, buy_ins, 0)) AS year_buy_ins,
    SUM(IF(in_year, markers, 0)) AS year_markers
FROM earned
GROUP BY 1, 2, 3, 4
HAVING BOOL_OR(in_period OR (opened_on <= last_day AND to_day > DATE '0001-01-01'))
ORDER BY 1, 2
