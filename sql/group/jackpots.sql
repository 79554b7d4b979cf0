-- Each jackpot fund: its opening, what moved it in the period, and its balance at the end.
WITH moved AS (
    SELECT jackpots.*, day >= first_day AS in_period
    FROM jackpots CROSS JOIN asked
    WHERE day <= last_day
),
listed AS (
    SELECT property, fund, ordinal, is_shared, total
    FROM funds CROSS JOIN asked LEFT JOIN moved USING (property, fund)
    WHERE opened_on <= last_day
    GROUP BY property, fund, ordinal, is_shared, total, joined_on, last_day
    -- Once a table has joined a shared fund, its own is listed only if the period moved it.
    HAVING joined_on IS NULL OR joined_on > last_day
        OR SUM(IF(in_period, contributed, 0)) <> 0
        OR SUM(IF(in_period, paid, 0)) <> 0
        OR SUM(IF(in_period, house_won, 0)) <> 0
        OR SUM(IF(in_period, adjustments, 0)) <> 0
        OR SUM(IF(in_period, over_short, 0)) <> 0
        OR SUM(IF(in_period, joined, 0)) <> 0
)
SELECT
    CASE WHEN total <> 'group' THEN property END AS property,
    CASE WHEN total = 'none' THEN ordinal END AS ordinal,
    CASE WHEN total = 'none' THEN fund END AS table_name,
    BOOL_OR(is_shared) AS is_shared,
    COALESCE(SUM(IF(in_period, meter_carried_in, meter_change)), 0) AS opening,
    SUM(IF(in_period, contributed, 0)) AS contributed,
    SUM(IF(in_period, paid, 0)) AS paid,
    SUM(IF(in_period, house_won, 0)) AS house_won,
    SUM(IF(in_period, to_reserve, 0)) AS to_reserve,
    SUM(IF(in_period, reseeded, 0)) AS reseeded,
    SUM(IF(in_period, adjustments, 0)) AS adjustments,
    SUM(IF(in_period, over_short, 0)) AS over_short,
    SUM(IF(in_period, joined, 0)) AS joined,
    COALESCE(SUM(meter_change), 0) AS balance,
    COALESCE(SUM(IF(in_period, reserve_carried_in, reserve_change)), 0) AS opening_reserve,
    SUM(IF(in_period, reserve_adjustments, 0)) AS reserve_adjustments,
    SUM(IF(in_period, reserve_over_short, 0)) AS reserve_over_short,
    COALESCE(SUM(reserve_change), 0) AS reserve
FROM listed LEFT JOIN moved USING (property, fund)
GROUP BY 1, 2, 3
ORDER BY 1, 2
