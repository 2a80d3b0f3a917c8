-- How many log rows a view has yet to read; NULL if it holds no log, so that nobody keeps them for it.
CREATE OR REPLACE FUNCTION tidemark.pending_rows(view_id integer) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT sum((SELECT coalesce(sum(c.row_count), 0) FROM tidemark.count_log(r.log_id, r.refreshed_to, true) c))
    FROM tidemark.reader_positions r WHERE r.view_id = pending_rows.view_id AND r.left_out_because IS NULL
  );
END $$;
