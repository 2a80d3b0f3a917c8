-- Refreshes one view, in a way that other sessions can see and cancel. It also notes what the scheduler plans by.
CREATE OR REPLACE FUNCTION tidemark.refresh_watched(view_id integer, requested text) RETURNS tidemark.refresh_stats
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  scans bigint := tidemark.storage_scans(view_id, own => true);
  stats tidemark.refresh_stats;
  is_inside boolean;
BEGIN
  PERFORM pg_advisory_xact_lock_shared(tidemark.refresh_lock('view'), view_id);
  is_inside := pg_try_advisory_lock_shared(tidemark.refresh_lock('inside'), 0);
  stats := CASE WHEN tidemark.native_id(tidemark.view_relation(view_id)) IS NULL THEN tidemark.refresh_view(view_id, requested)
                ELSE tidemark.refresh_native(view_id, requested) END;
  UPDATE tidemark.mview_states s
  SET last_ms = coalesce(stats.duration_ms, s.last_ms), own_scans = s.own_scans + tidemark.storage_scans(view_id, own => true) - scans
  WHERE s.view_id = view_id;
  is_inside := NOT pg_advisory_unlock_shared(tidemark.refresh_lock('inside'), 0);
  PERFORM tidemark.pass_exit(pg_backend_pid(), cancelled_view => NULL);
  RETURN stats;
EXCEPTION WHEN OTHERS OR query_canceled THEN
  PERFORM pg_advisory_unlock_shared(tidemark.refresh_lock('inside'), 0) WHERE is_inside;
  RAISE;
END $$;
