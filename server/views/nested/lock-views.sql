-- Takes everything for which one refresh waits on another, for all of a set of views and in one order, so
-- that overlapping sets cannot deadlock. The order is that of tidemark.lock_for_refresh().
CREATE OR REPLACE FUNCTION tidemark.lock_views(view_ids integer[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  logs integer[] := ARRAY(SELECT DISTINCT r.log_id FROM tidemark.mlog_readers r WHERE r.view_id = ANY (view_ids) ORDER BY 1);
BEGIN
  PERFORM tidemark.mend_log(log_id) FROM unnest(logs) AS log_id;
  PERFORM FROM tidemark.mview_states s WHERE s.view_id = ANY (view_ids) ORDER BY s.view_id FOR NO KEY UPDATE;
  PERFORM FROM tidemark.mlogs l WHERE l.id = ANY (logs) AND l.kind = 'timestamp' ORDER BY l.id FOR UPDATE;
END $$;
