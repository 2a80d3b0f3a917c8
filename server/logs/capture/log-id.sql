-- The log of a table; NULL if it has none. Found from the table, through the anchor that depends on it.
CREATE OR REPLACE FUNCTION tidemark.log_id(base regclass) RETURNS integer
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (SELECT substring(c.relname FROM '^log_(\d+)_table$')::integer
  FROM pg_catalog.pg_depend d
  JOIN pg_catalog.pg_rewrite r ON d.classid = 'pg_catalog.pg_rewrite'::regclass AND r.oid = d.objid
  JOIN pg_catalog.pg_class c ON c.oid = r.ev_class
  WHERE d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid = base AND d.refobjsubid = 0
    AND c.relnamespace = 'tidemark'::regnamespace AND c.relname ~ '^log_\d+_table$' AND c.oid <> base LIMIT 1);
END $$;
