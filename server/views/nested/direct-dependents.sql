-- The views, native ones that are scheduled included, that read a table, directly or through plain views. A write to a partition is one to
-- its parents, and the reverse, so their readers count too.
CREATE OR REPLACE FUNCTION tidemark.direct_dependents(base regclass) RETURNS SETOF integer
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH RECURSIVE
    above (relid) AS (SELECT base::oid UNION SELECT i.inhparent FROM above JOIN pg_inherits i ON i.inhrelid = above.relid),
    below (relid) AS (SELECT base::oid UNION SELECT i.inhrelid FROM below JOIN pg_inherits i ON i.inhparent = below.relid),
    reader (relid, view_id) AS (
      SELECT relid, NULL::integer FROM (TABLE above UNION TABLE below) AS family
      UNION
      SELECT found.* FROM reader, LATERAL (
        SELECT c.oid, CASE WHEN c.relkind = 'm' THEN coalesce(tidemark.native_id(c.oid), 0)
                           WHEN c.relnamespace = 'tidemark'::regnamespace THEN substring(c.relname FROM '^v(\d+)_definition$')::integer END
        FROM pg_depend d
        JOIN pg_rewrite r ON r.oid = d.objid AND r.rulename = '_RETURN'
        JOIN pg_class c ON c.oid = r.ev_class AND c.relkind IN ('v', 'm') AND c.oid <> reader.relid
        WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = reader.relid AND d.classid = 'pg_rewrite'::regclass
        OFFSET 0
      ) AS found
      WHERE reader.view_id IS NULL
    )
  SELECT v.id FROM reader JOIN tidemark.mviews v ON v.id = reader.view_id ORDER BY v.id;
END $$;
