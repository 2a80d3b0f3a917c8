-- Records a purge step. Steps that share a trace id are one purge, so their rows and times add up.
CREATE OR REPLACE FUNCTION tidemark.write_ledger(
  log_id integer, trace_id text, purge_scn bigint, row_count bigint, started_at timestamptz
) RETURNS void LANGUAGE sql AS $$
  UPDATE tidemark.mlogs l SET
    last_purge_scn = greatest(l.last_purge_scn, purge_scn),
    last_purge_date = clock_timestamp(),
    last_purge_time = 1000 * extract(epoch FROM clock_timestamp() - started_at)
                      + CASE WHEN l.last_purge_trace_id = trace_id THEN l.last_purge_time ELSE 0 END,
    last_purge_rows = row_count + CASE WHEN l.last_purge_trace_id = trace_id THEN l.last_purge_rows ELSE 0 END,
    last_purge_trace_id = trace_id
  WHERE l.id = log_id
$$;
