-- Whether a DBA's purge is at work on a log. The background leaves it alone, so that the run's progress
-- and ledger entry tell the whole story.
CREATE OR REPLACE FUNCTION tidemark.has_live_run(log_id integer) RETURNS boolean
LANGUAGE sql STABLE AS $$
  SELECT EXISTS (
    SELECT FROM tidemark.purge_runs r
    WHERE r.log_id = has_live_run.log_id AND r.finished_at IS NULL AND tidemark.run_status(r) <> 'interrupted'
  )
$$;
