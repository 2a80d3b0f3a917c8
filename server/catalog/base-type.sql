-- A column's type as SQL, with any domains peeled off. Logs hold old rows, which a domain's present
-- constraints may reject.
CREATE OR REPLACE FUNCTION tidemark.base_type(type oid, modifier integer) RETURNS text
LANGUAGE sql STABLE AS $$
  WITH RECURSIVE peeled (depth, base, base_modifier) AS (
    SELECT 0, type, modifier
    UNION ALL
    SELECT depth + 1, typbasetype, typtypmod FROM peeled JOIN pg_catalog.pg_type ON oid = base AND typtype = 'd'
  )
  SELECT format_type(base, base_modifier) FROM peeled ORDER BY depth DESC LIMIT 1
$$;
