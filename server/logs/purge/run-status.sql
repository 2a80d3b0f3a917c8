-- A run's status. One that has missed its steps for half a minute is 'interrupted': its process died.
CREATE OR REPLACE FUNCTION tidemark.run_status(run tidemark.purge_runs) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN run.finished_at IS NULL
               AND run.heartbeat_at < statement_timestamp() - make_interval(secs => 30 + s.purge_pause_ms / 1000.0)
              THEN 'interrupted' ELSE run.status END
  FROM tidemark.settings s
$$;
