-- What a report was asked for. The two engines mark parameters differently, so the scripts in this
-- folder take theirs from this one row, and run unchanged on both.
-- `total` is 'none' for each casino's own rows, 'property' or 'group'.
CREATE OR REPLACE TEMPORARY VIEW asked AS
SELECT DATE '{first}' AS first_day, DATE '{last}' AS last_day, '{total}' AS total
