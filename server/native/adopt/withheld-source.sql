-- Which of a query's tables a role could not read in full, and why; NULL if it could read them all.
CREATE OR REPLACE FUNCTION tidemark.withheld_source(definition regclass, reader oid) RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT format('it reads %s, which has row security', c.oid::regclass) FROM pg_class c
  WHERE c.oid = ANY (tidemark.view_sources(definition)) AND c.relrowsecurity
    AND (c.relforcerowsecurity OR NOT pg_has_role(reader, c.relowner, 'USAGE'))
  UNION ALL
  SELECT format('it reads %s, which its owner may not', d.refobjid::regclass)
  FROM pg_rewrite r JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid AND d.refclassid = 'pg_class'::regclass
  WHERE r.ev_class = definition AND d.refobjid <> definition AND NOT CASE
    WHEN d.refobjsubid > 0 THEN has_column_privilege(reader, d.refobjid, d.refobjsubid::int2, 'SELECT')
    ELSE has_any_column_privilege(reader, d.refobjid, 'SELECT') END
  LIMIT 1
$$;
