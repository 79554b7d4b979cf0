-- The log's own tables are as in format 2. Release 2 sees this number and asks for an upgrade.
UPDATE log_head SET format_version = 3;
