-- A plain view reads with its owner's rights, so an owner other than the catalog's needs to read what lies
-- directly beneath it. Without rights on the schema, that role cannot name those relations.
CREATE OR REPLACE FUNCTION tidemark.lend_storage(view_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  statement text;
BEGIN
  FOR statement IN
    SELECT DISTINCT format('GRANT SELECT ON %s TO %s', beneath.oid::regclass, c.relowner::regrole)
    FROM pg_class c JOIN pg_rewrite r ON r.ev_class = c.oid
    JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid AND d.refclassid = 'pg_class'::regclass
    JOIN pg_class beneath ON beneath.oid = d.refobjid AND beneath.relnamespace = 'tidemark'::regnamespace
    WHERE c.oid = tidemark.view_relation(view_id) AND NOT has_table_privilege(c.relowner, beneath.oid, 'SELECT')
  LOOP
    EXECUTE statement;
  END LOOP;
END $$;
