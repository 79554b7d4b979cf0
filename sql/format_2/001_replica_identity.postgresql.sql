-- It has no key, and a table that is published cannot be updated without an identity.
ALTER TABLE log_head REPLICA IDENTITY FULL;
