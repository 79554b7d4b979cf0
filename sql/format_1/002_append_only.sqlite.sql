CREATE TRIGGER events_refuse_update BEFORE UPDATE ON pitledger_events
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER events_refuse_delete BEFORE DELETE ON pitledger_events
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

-- INSERT OR REPLACE removes the old row without firing the trigger above.
CREATE TRIGGER events_refuse_replace BEFORE INSERT ON pitledger_events
WHEN EXISTS (SELECT 1 FROM pitledger_events WHERE notification_id = NEW.notification_id)
    OR NEW.topic LIKE 'Entry%' AND EXISTS (
        SELECT 1 FROM pitledger_events
        WHERE originator_id = NEW.originator_id AND originator_version = NEW.originator_version
            AND topic LIKE 'Entry%'
    )
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER tree_refuse_update BEFORE UPDATE ON tree_nodes
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER tree_refuse_delete BEFORE DELETE ON tree_nodes
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
