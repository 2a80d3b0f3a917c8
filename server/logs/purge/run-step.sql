-- The next step of a manual purge; its progress commits with the rows that it counts. The status is
-- purge_step()'s, or 'stopped'. Cancelling updates the run's row, so no step begins after it.
CREATE OR REPLACE FUNCTION tidemark.run_step(run_id integer, OUT status text, OUT more boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  run tidemark.purge_runs;
  step record;
BEGIN
  SELECT * INTO run FROM tidemark.purge_runs r WHERE r.id = run_id AND r.status = 'running' FOR UPDATE;
  IF NOT FOUND THEN
    SELECT 'stopped', false INTO status, more;
    RETURN;
  END IF;

  step := tidemark.purge_step(run.log_id, run.ceiling, run.trace_id, 'brief');
  UPDATE tidemark.purge_runs r
  SET purged_rows = r.purged_rows + step.row_count, freed_bytes = r.freed_bytes + step.freed_bytes,
      is_estimate = r.is_estimate OR step.is_estimate, heartbeat_at = clock_timestamp()
  WHERE r.id = run_id;
  IF step.row_count > 0 THEN
    -- Another purge may have written the ledger between two steps of this one.
    UPDATE tidemark.mlogs l SET last_purge_rows = run.purged_rows + step.row_count WHERE l.id = run.log_id;
  END IF;
  SELECT step.status, step.more INTO status, more;
END $$;
