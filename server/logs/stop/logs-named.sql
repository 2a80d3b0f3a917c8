-- The log of a table or, for NULL, every log.
CREATE OR REPLACE FUNCTION tidemark.logs_named(base_table regclass) RETURNS SETOF integer
LANGUAGE sql STABLE AS $$
  SELECT tidemark.require_log(base_table) WHERE base_table IS NOT NULL
  UNION ALL
  SELECT id FROM tidemark.mlogs WHERE base_table IS NULL
  ORDER BY 1
$$;
