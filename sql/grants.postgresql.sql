-- What each of a casino's roles may do. Both `pitledger setup` and roles.psql run this, and it
-- does nothing until both have: it needs the tables of the one and the roles of the other.
DO $$
DECLARE
    casino text := current_schema();
    keeper text := casino || '_owner';
    clerk text := casino || '_clerk';
    auditor text := casino || '_auditor';
    here oid := (SELECT oid FROM pg_namespace WHERE nspname = casino);
    relation record;
BEGIN
    IF to_regclass('log_head') IS NULL
        OR (SELECT pg_get_userbyid(nspowner)::text FROM pg_namespace WHERE oid = here) <> keeper
    THEN
        RETURN;
    END IF;

    FOR relation IN
        SELECT relname, relkind FROM pg_class WHERE relnamespace = here AND relkind IN ('r', 'v')
    LOOP
        -- The role owns them, not the login that happened to run setup.
        EXECUTE format('ALTER TABLE %I OWNER TO %I', relation.relname, keeper);
        EXECUTE format('REVOKE ALL ON %I FROM PUBLIC, %I, %I', relation.relname, clerk, auditor);
        EXECUTE format('GRANT SELECT ON %I TO %I, %I', relation.relname, clerk, auditor);
        IF relation.relname IN ('pitledger_events', 'tree_nodes') THEN
            EXECUTE format('GRANT INSERT ON %I TO %I', relation.relname, clerk);
        ELSIF relation.relname = 'log_head' THEN
            EXECUTE format('GRANT UPDATE (position, frontier, recorded_at) ON log_head TO %I', clerk);
        ELSIF relation.relkind = 'r' THEN
            EXECUTE format('GRANT INSERT, UPDATE, DELETE ON %I TO %I', relation.relname, clerk);
        END IF;
    END LOOP;

    -- Setup only appends events, as booking does, so no privilege can tell the two apart.
    CREATE OR REPLACE FUNCTION require_owner() RETURNS trigger
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $body$
    BEGIN
        IF NOT pg_has_role((SELECT relowner FROM pg_class WHERE oid = TG_RELID), 'USAGE') THEN
            RAISE insufficient_privilege
            USING MESSAGE = 'permission denied: only the owner may change the house''s set-up';
        END IF;
        RETURN NULL;
    END
    $body$;
    DROP TRIGGER IF EXISTS house_changes_need_owner ON pitledger_events;
    -- AFTER, because a BEFORE trigger would make COPY insert a row at a time.
    CREATE TRIGGER house_changes_need_owner AFTER INSERT ON pitledger_events FOR EACH ROW
    WHEN (
        NEW.topic LIKE 'CasinoConfigured/%'
        OR NEW.topic LIKE '%TableOpened/%'
        OR NEW.topic LIKE 'LoggingChanged/%'
        OR NEW.topic LIKE 'ShiftsChanged/%'
        OR NEW.topic LIKE 'CageOpened/%'
        OR NEW.topic LIKE 'RulesChanged/%'
        OR NEW.topic LIKE 'StaffAppointed/%'
    )
    EXECUTE FUNCTION require_owner();

    EXECUTE format('ALTER FUNCTION require_owner() OWNER TO %I', keeper);
    EXECUTE format('ALTER FUNCTION refuse_change() OWNER TO %I', keeper);
END
$$;
