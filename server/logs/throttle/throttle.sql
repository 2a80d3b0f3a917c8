-- The pace at which a log is purged now. Each level of slowdown halves the batch, and doubles the pause and
-- the time that a step may take. A level also wears off in a minute, so a log that fell idle recovers.
CREATE OR REPLACE FUNCTION tidemark.throttle(
  log_id integer, OUT slowdown integer, OUT batch_rows integer, OUT pause_ms integer, OUT timeout_ms integer
) LANGUAGE plpgsql STABLE AS $$
DECLARE
  policy tidemark.log_policies := tidemark.policy_of(log_id);
BEGIN
  slowdown := greatest(0, (
    SELECT l.slowdown - floor(abs(extract(epoch FROM statement_timestamp() - l.slowed_at)) / 60)
    FROM tidemark.mlogs l WHERE l.id = log_id));
  batch_rows := greatest(policy.batch_rows >> slowdown, 1);
  pause_ms := CASE WHEN slowdown = 0 THEN policy.pause_ms
                   ELSE greatest(policy.pause_ms, least(greatest(policy.pause_ms, 50) * 2 ^ slowdown, 10000)) END;
  timeout_ms := least((SELECT s.purge_timeout_ms FROM tidemark.settings s) * 2 ^ slowdown, 3600000);
END $$;
