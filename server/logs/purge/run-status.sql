-- A run's status. One whose next step is 20 seconds overdue is 'interrupted': its process died.
CREATE OR REPLACE FUNCTION tidemark.run_status(run tidemark.purge_runs) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN run.finished_at IS NULL
               AND run.heartbeat_at < statement_timestamp() - make_interval(secs => 20 + (t.pause_ms + t.timeout_ms) / 1000.0)
              THEN 'interrupted' ELSE run.status END
  FROM tidemark.throttle(run.log_id) AS t
$$;
