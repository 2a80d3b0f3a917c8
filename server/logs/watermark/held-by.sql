-- The name of the view that sets a log's watermark; NULL when no reader counts.
CREATE OR REPLACE FUNCTION tidemark.held_by(log_id integer) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT tidemark.view_name(r.view_id) FROM tidemark.reader_positions r
    WHERE r.log_id = held_by.log_id AND r.left_out_because IS NULL
    ORDER BY tidemark.scn(r.holds_at), (r.holds_at).taken_at, r.view_id LIMIT 1
  );
END $$;
