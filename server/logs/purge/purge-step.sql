-- One bounded step of purging a log to its watermark, or to `ceiling` if that is lower. The status is
-- 'purged', 'idle' (nothing to go) or 'busy' (somebody is in the way; try again).
--
-- It looks before it locks, so that an idle log costs no write. Holding the log's row, it reads the
-- watermark again, removes rows, and records in the same transaction how far the log no longer reaches.
-- Without a trace id, the steps towards one watermark share one.
CREATE OR REPLACE FUNCTION tidemark.purge_step(
  log_id integer, ceiling tidemark.log_position, trace_id text, may_wait boolean,
  OUT status text, OUT row_count bigint, OUT is_estimate boolean, OUT freed_bytes bigint, OUT more boolean
) LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '50ms' AS $$
#variable_conflict use_variable
DECLARE
  started_at timestamptz := clock_timestamp();
  live tidemark.log_position;
  mark tidemark.log_position;
BEGIN
  PERFORM tidemark.require_read_committed();
  SELECT 'idle', 0, false, 0, false INTO status, row_count, is_estimate, freed_bytes, more;

  live := tidemark.watermark(log_id, tidemark.observed_position());
  IF NOT tidemark.log_was_restored(log_id) AND NOT EXISTS (
    SELECT FROM tidemark.purgeable_stones(log_id, tidemark.lowest_position(live, coalesce(ceiling, live)))
  ) THEN
    RETURN;
  END IF;
  IF NOT tidemark.try_lock_log(log_id) THEN RAISE lock_not_available; END IF;

  live := tidemark.watermark(log_id, tidemark.current_position());
  mark := tidemark.lowest_position(live, coalesce(ceiling, live));
  IF tidemark.log_was_restored(log_id) THEN
    SELECT coalesce(sum(c.row_count), 0), bool_or(c.is_estimate) IS TRUE INTO row_count, is_estimate
    FROM tidemark.count_log(log_id, NULL, true) AS c;
    PERFORM tidemark.mend_log(log_id);
  ELSE
    SELECT r.* INTO row_count, is_estimate, freed_bytes, more FROM tidemark.remove_rows(log_id, mark, may_wait) AS r;
  END IF;

  IF row_count > 0 THEN
    -- The live watermark even under a ceiling: covers() compares SCNs, which is sound only for real positions.
    UPDATE tidemark.mlogs l SET purged_position = live
    WHERE l.id = log_id AND tidemark.covers(l.purged_position, live) IS NOT TRUE;
    PERFORM tidemark.write_ledger(
      log_id, coalesce(trace_id, md5(format('%s %s', log_id, mark))::uuid::text), tidemark.scn(mark), row_count, started_at);
  END IF;
  status := CASE WHEN row_count > 0 OR freed_bytes > 0 THEN 'purged' WHEN more THEN 'busy' ELSE 'idle' END;
EXCEPTION WHEN lock_not_available THEN
  SELECT 'busy', 0, false, 0, true INTO status, row_count, is_estimate, freed_bytes, more;
END $$;
