CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the log is append-only';
END
$$;

CREATE TRIGGER events_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON pitledger_events
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TRIGGER tree_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON tree_nodes
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
