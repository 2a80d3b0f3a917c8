-- Records a refresh that failed, at every collection level. That refresh rolled back, so its caller does this.
CREATE OR REPLACE FUNCTION tidemark.record_failure(view_id integer, requested text, code text, message text, duration_ms float8)
RETURNS void LANGUAGE sql AS $$
  INSERT INTO tidemark.refresh_failures (view_id, last_refresh_at, error_code, message)
  SELECT s.view_id, s.last_refresh_at, code, message FROM tidemark.mview_states s
  WHERE s.view_id = record_failure.view_id AND tidemark.is_fault_of_view(code, message)
  ON CONFLICT (view_id) DO UPDATE
  SET last_refresh_at = excluded.last_refresh_at, error_code = excluded.error_code, message = excluded.message;

  INSERT INTO tidemark.refresh_stats (view_id, started_at, method, reason, success, error_code, duration_ms)
  SELECT v.id, clock_timestamp() - duration_ms * interval '1 ms',
         CASE WHEN coalesce(requested, v.refresh_method) = 'complete' OR v.complete_only_reason IS NOT NULL
              THEN 'complete' ELSE 'fast' END,
         message, false, code, duration_ms
  FROM tidemark.mviews v WHERE v.id = view_id
$$;
