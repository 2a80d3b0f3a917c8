-- Notes the present for a log with a minimum retention, sixteen times in each such period, and forgets the
-- marks that a later one has made useless.
CREATE OR REPLACE FUNCTION tidemark.mark_retention(log_id integer) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  period interval := (tidemark.policy_of(log_id)).min_retention;
  present tidemark.log_position;
BEGIN
  IF period = '0' OR EXISTS (
    SELECT FROM tidemark.retention_marks m WHERE m.log_id = log_id AND (m.position).taken_at > now() - period / 16
  ) THEN
    RETURN;
  END IF;
  PERFORM FROM tidemark.mlogs l WHERE l.id = log_id FOR KEY SHARE SKIP LOCKED;
  IF NOT FOUND THEN RETURN; END IF;

  present := tidemark.observed_position();
  present.taken_at := clock_timestamp();
  INSERT INTO tidemark.retention_marks (log_id, position) VALUES (log_id, present);
  DELETE FROM tidemark.retention_marks WHERE id IN (
    SELECT m.id FROM tidemark.retention_marks m
    WHERE m.log_id = log_id AND (m.position).taken_at < (tidemark.retention_limit(log_id)).taken_at
    FOR UPDATE SKIP LOCKED);
END $$;
