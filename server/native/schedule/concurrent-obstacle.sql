-- Why a materialized view cannot be refreshed CONCURRENTLY; NULL if it can.
CREATE OR REPLACE FUNCTION tidemark.concurrent_obstacle(view regclass) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT CASE
    WHEN NOT c.relispopulated THEN 'it is not populated'
    WHEN NOT EXISTS (
      SELECT FROM pg_catalog.pg_index i
      WHERE i.indrelid = c.oid AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL)
      THEN 'it has no unique index on plain columns'
    WHEN NOT has_database_privilege(c.relowner, current_database(), 'TEMPORARY') THEN 'its owner may not create temporary tables'
  END
  FROM pg_catalog.pg_class c WHERE c.oid = view
$$;
