-- How far a log's minimum retention lets a purge go: to the newest mark that is old enough, and nowhere
-- until there is one. NULL when there is no such limit.
CREATE OR REPLACE FUNCTION tidemark.retention_limit(log_id integer) RETURNS tidemark.log_position
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
DECLARE
  period interval := (tidemark.policy_of(log_id)).min_retention;
BEGIN
  IF period = '0' THEN RETURN NULL; END IF;
  -- A cap overrides it, but the alert may be old, or be about space that holds no rows.
  IF tidemark.is_over_cap(log_id) THEN
    IF EXISTS (
      SELECT FROM tidemark.cap_alerts a WHERE a.log_id = log_id AND tidemark.log_cap(log_id) IS NOT NULL AND CASE
        WHEN a.is_total THEN (SELECT sum(tidemark.log_bytes(l.id, false)) FROM tidemark.mlogs l) > tidemark.total_cap()
        ELSE tidemark.held_bytes(log_id, tidemark.first_position()) > tidemark.log_cap(log_id) END
    ) THEN
      RETURN NULL;
    END IF;
  END IF;
  RETURN coalesce((
    SELECT m.position FROM tidemark.retention_marks m
    WHERE m.log_id = log_id AND (m.position).taken_at <= now() - period ORDER BY (m.position).taken_at DESC LIMIT 1
  ), tidemark.first_position());
END $$;
