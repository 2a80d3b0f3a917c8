-- A log's data columns, each with the base table's column that it holds; NULLs once that is gone.
CREATE OR REPLACE FUNCTION tidemark.log_columns(log_id integer)
RETURNS TABLE (log_column text, anchor text, attnum smallint, name text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
  log oid := to_regclass('tidemark.log_' || log_id::text);
BEGIN
  RETURN QUERY
  SELECT a.attname::text, named.anchor, target.attnum,
         (pg_identify_object_as_address('pg_catalog.pg_class'::regclass, target.base, target.attnum)).object_names[3]
  FROM pg_catalog.pg_attribute a,
       format('log_%s_%s', log_id, a.attname) AS named (anchor),
       tidemark.anchor_target(named.anchor) AS target
  WHERE a.attrelid = log AND a.attname ~ '^c\d+$'
  ORDER BY a.attnum;
END $$;
