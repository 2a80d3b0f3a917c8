-- How often a view's storage has been scanned: by everybody, as far as PostgreSQL's statistics have heard, or
-- with `own` by this session since it last reported to them.
CREATE OR REPLACE FUNCTION tidemark.storage_scans(view_id integer, own boolean) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  result oid := to_regclass(format('tidemark.v%s_result', view_id));
BEGIN
  RETURN (
    SELECT coalesce(sum(CASE WHEN own THEN pg_stat_get_xact_numscans(part) ELSE pg_stat_get_numscans(part) END), 0)
    FROM (SELECT result UNION ALL SELECT i.indexrelid FROM pg_catalog.pg_index i WHERE i.indrelid = result) AS parts (part)
  );
END $$;
