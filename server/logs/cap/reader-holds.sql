-- The views that hold a log, each with the bytes of it that it has yet to read.
CREATE OR REPLACE FUNCTION tidemark.reader_holds(log_id integer)
RETURNS TABLE (view_id integer, refresh_method text, refreshed_to tidemark.log_position, bytes bigint)
LANGUAGE plpgsql STABLE ROWS 10 AS $$
BEGIN
  RETURN QUERY
  SELECT r.view_id, v.refresh_method, r.refreshed_to, tidemark.held_bytes(r.log_id, r.refreshed_to)
  FROM tidemark.reader_positions r JOIN tidemark.mviews v ON v.id = r.view_id
  WHERE r.log_id = reader_holds.log_id AND r.left_out_because IS NULL;
END $$;
