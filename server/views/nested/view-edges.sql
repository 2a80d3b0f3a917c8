-- Every pair of views of which one reads the other. A view that reads only logs of ordinary tables is not asked.
CREATE OR REPLACE FUNCTION tidemark.view_edges() RETURNS TABLE (view_id integer, upstream_id integer)
LANGUAGE plpgsql STABLE ROWS 100 AS $$
BEGIN
  RETURN QUERY
  WITH asked AS MATERIALIZED (
    SELECT v.id FROM tidemark.mviews v WHERE v.changes_unlogged OR v.logs_read = 0
    UNION
    SELECT r.view_id FROM tidemark.mlog_readers r
    WHERE r.log_id = ANY (ARRAY(SELECT l.id FROM tidemark.mlogs l WHERE starts_with(l.created_name, 'tidemark.')))
  )
  SELECT a.id, i.upstream_id FROM asked a, tidemark.view_inputs(a.id) i WHERE i.upstream_id IS NOT NULL;
END $$;
