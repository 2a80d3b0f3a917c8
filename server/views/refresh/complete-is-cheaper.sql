-- FORCE's choice: says why a complete refresh is expected to be quicker than applying `log_rows`
-- changes, or returns NULL. Until a large fast refresh has been timed, a log row is taken to cost four
-- times what a table's row costs a complete refresh. Small deltas are always applied.
CREATE OR REPLACE FUNCTION tidemark.complete_is_cheaper(state tidemark.mview_states, log_rows bigint) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
  fast_ms float8;
BEGIN
  IF log_rows < 10000 THEN
    RETURN NULL;
  ELSIF log_rows > 5000000 THEN
    RETURN format('%s changes are more than a fast refresh should hold in memory', log_rows);
  END IF;
  fast_ms := log_rows * coalesce(state.fast_ms / nullif(state.fast_rows, 0), (
    SELECT 4 * state.complete_ms / greatest(sum(greatest(c.reltuples, pg_stat_get_live_tuples(c.oid))), log_rows / 2)
    FROM tidemark.mlog_readers r JOIN pg_catalog.pg_class c ON c.oid = tidemark.log_base_table(r.log_id)
    WHERE r.view_id = state.view_id));
  RETURN CASE WHEN fast_ms > state.complete_ms THEN
    format('applying %s changes would take about %s ms, and the last complete refresh took %s ms',
           log_rows, round(fast_ms), round(state.complete_ms)) END;
END $$;
