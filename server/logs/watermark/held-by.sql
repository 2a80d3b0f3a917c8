-- The view that sets a log's watermark, or would `without` another; NULL when no reader counts.
CREATE OR REPLACE FUNCTION tidemark.held_by(log_id integer, without integer DEFAULT NULL) RETURNS integer
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT r.view_id FROM tidemark.reader_positions r
    WHERE r.log_id = held_by.log_id AND r.left_out_because IS NULL AND r.view_id IS DISTINCT FROM without
    ORDER BY r.scn, (r.refreshed_to).taken_at, r.view_id LIMIT 1
  );
END $$;
