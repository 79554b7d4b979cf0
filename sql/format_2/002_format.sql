-- The log's own tables are as in format 1. Release 1 sees this number and asks for an upgrade.
UPDATE log_head SET format_version = 2;
