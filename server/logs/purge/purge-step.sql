-- One bounded step of purging a log as far as purge_limits() allows. The status is 'purged', 'idle'
-- (nothing to go) or 'busy' (somebody is in the way; try again).
--
-- `patience` is how long rows may wait for a TRUNCATE rather than go by DELETE now: 'none'; 'brief', for a
-- lock or an old snapshot; or 'long', also for the readers of a stone that was sealed a moment ago.
--
-- It looks before it locks, so that an idle log costs no write. Holding the log's row, it reads the
-- watermark again, removes rows, and records in the same transaction how far the log no longer reaches.
-- Without a trace id, the steps towards one watermark share one.
CREATE OR REPLACE FUNCTION tidemark.purge_step(
  log_id integer, ceiling tidemark.log_position, trace_id text, patience text,
  OUT status text, OUT row_count bigint, OUT is_estimate boolean, OUT freed_bytes bigint, OUT more boolean
) LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '50ms' AS $$
#variable_conflict use_variable
DECLARE
  started_at timestamptz := clock_timestamp();
  limits record;
BEGIN
  PERFORM tidemark.require_read_committed();
  SELECT 'idle', 0, false, 0, false INTO status, row_count, is_estimate, freed_bytes, more;
  PERFORM tidemark.mark_retention(log_id);

  IF NOT tidemark.log_was_restored(log_id) AND NOT EXISTS (
    SELECT FROM tidemark.purgeable_stones(log_id, (tidemark.purge_limits(log_id, tidemark.observed_position(), ceiling)).bound, patience)
  ) THEN
    RETURN;
  END IF;
  IF NOT tidemark.try_lock_log(log_id) THEN RAISE lock_not_available; END IF;

  limits := tidemark.purge_limits(log_id, tidemark.current_position(), ceiling);
  IF tidemark.log_was_restored(log_id) THEN
    SELECT coalesce(sum(c.row_count), 0), bool_or(c.is_estimate) IS TRUE INTO row_count, is_estimate
    FROM tidemark.count_log(log_id, NULL, true) AS c;
    PERFORM tidemark.mend_log(log_id);
  ELSE
    PERFORM set_config('tidemark.is_purging', 'on', true);
    SELECT r.* INTO row_count, is_estimate, freed_bytes, more FROM tidemark.remove_rows(log_id, limits.bound, patience) AS r;
    PERFORM set_config('tidemark.is_purging', 'off', true);
  END IF;

  status := CASE WHEN row_count > 0 OR freed_bytes > 0 THEN 'purged' WHEN more THEN 'busy' ELSE 'idle' END;
  IF status = 'purged' THEN
    -- The live watermark even under a ceiling: covers() compares SCNs, which is sound only for real positions.
    UPDATE tidemark.mlogs l SET purged_position = limits.live
    WHERE l.id = log_id AND tidemark.covers_in(l.kind, l.purged_position, limits.live) IS NOT TRUE;
    PERFORM tidemark.adjust_throttle(log_id, tidemark.replica_lag() > (SELECT s.max_replica_lag FROM tidemark.settings s));
  END IF;
  IF row_count > 0 THEN
    PERFORM tidemark.write_ledger(log_id, coalesce(trace_id, md5(format('%s %s', log_id, limits.mark))::uuid::text),
                                  tidemark.purge_scn(log_id, limits.mark), row_count, started_at);
  END IF;
EXCEPTION WHEN lock_not_available THEN
  SELECT 'busy', 0, false, 0, true INTO status, row_count, is_estimate, freed_bytes, more;
END $$;
