-- The other sessions, and standbys that report back, that may have a snapshot from before the last refresh
-- of one of a log's readers. To such a snapshot a truncated stone's rows would be missing.
CREATE OR REPLACE FUNCTION tidemark.older_snapshots(log_id integer) RETURNS SETOF integer
LANGUAGE plpgsql AS $$
DECLARE
  last_refresh xid8 := (
    SELECT max((r.refreshed_to).xid) FROM tidemark.reader_positions r
    WHERE r.log_id = older_snapshots.log_id AND r.left_out_because IS NULL
  );
BEGIN
  PERFORM pg_stat_clear_snapshot();
  -- Autovacuum has no user, and a standby's sender no database.
  RETURN QUERY
  SELECT a.pid FROM pg_stat_activity a
  WHERE a.pid <> pg_backend_pid() AND a.usesysid IS NOT NULL AND (a.datname = current_database() OR a.datid IS NULL)
    AND tidemark.widen_xid(a.backend_xmin) <= last_refresh;
END $$;
