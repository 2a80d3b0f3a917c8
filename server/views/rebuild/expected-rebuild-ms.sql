-- How long a complete refresh should take: as long as the last one, unless the view's tables have since grown
-- too large to be read in that time at 100 MB a second.
CREATE OR REPLACE FUNCTION tidemark.expected_rebuild_ms(view_id integer) RETURNS double precision
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
BEGIN
  RETURN greatest(
    (SELECT s.complete_ms FROM tidemark.mview_states s WHERE s.view_id = view_id),
    (SELECT sum(tidemark.table_bytes(r.log_id)) / 100000 FROM tidemark.mlog_readers r WHERE r.view_id = view_id));
END $$;
