-- Records an action in its own transaction, and forgets all but the last 10,000. A caller that acts for
-- somebody, as the dashboard does, names them in the setting tidemark.actor.
CREATE OR REPLACE FUNCTION tidemark.write_audit(action text, subject text, detail text) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  written bigint;
BEGIN
  INSERT INTO tidemark.audit AS a (at, actor, action, subject, detail)
  VALUES (clock_timestamp(), concat(session_user, ' for ' || nullif(current_setting('tidemark.actor', true), '')),
          action, subject, detail)
  RETURNING a.id INTO written;
  DELETE FROM tidemark.audit a
  WHERE a.id = ANY (ARRAY(SELECT old.id FROM tidemark.audit old WHERE old.id <= written - 10000 FOR UPDATE SKIP LOCKED));
END $$;
