-- Public: refreshes every view that depends on a table or view, as tidemark.refresh_together() does.
CREATE OR REPLACE FUNCTION tidemark.refresh_dependents(base_table regclass, method text DEFAULT NULL, nested boolean DEFAULT false)
RETURNS SETOF tidemark.refresh_stats
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT * FROM tidemark.refresh_together(
    ARRAY(SELECT tidemark.require_relation(id) FROM unnest(tidemark.dependents(base_table)) AS id), method, nested);
END $$;
