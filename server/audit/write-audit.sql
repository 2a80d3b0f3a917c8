-- Records an action in its own transaction. A caller that acts for somebody, as the dashboard does, names
-- them in the setting tidemark.actor. A server's own refreshes are left to tidemark.refresh_stats.
CREATE OR REPLACE FUNCTION tidemark.write_audit(action text, subject text, detail text) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  source text := tidemark.audit_source();
  written bigint;
BEGIN
  IF action = 'refresh' AND source = 'server' THEN RETURN; END IF;
  INSERT INTO tidemark.audit AS a (at, actor, source, action, subject, detail)
  VALUES (clock_timestamp(), tidemark.audit_actor(), source, action, subject, detail)
  RETURNING a.id INTO written;
  IF written % 1000 = 0 THEN PERFORM tidemark.trim_audit(); END IF;
END $$;
