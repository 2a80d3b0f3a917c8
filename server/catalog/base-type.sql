-- A column's type as SQL, with any domains peeled off. Logs hold old rows, which a domain's present
-- constraints may reject.
CREATE OR REPLACE FUNCTION tidemark.base_type(type oid, modifier integer) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN typtype = 'd' THEN tidemark.base_type(typbasetype, typtypmod) ELSE format_type(type, modifier) END
  FROM pg_catalog.pg_type WHERE oid = type
$$;
