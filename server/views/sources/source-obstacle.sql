-- Why changes to what a definition reads cannot be followed through logs; NULL if they can.
-- The compiler asks before it plans, and every fast refresh asks again.
CREATE OR REPLACE FUNCTION tidemark.source_obstacle(sources oid[]) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- Before an install, `assess` supposes that this role will make it, or else the view's owner.
  owner oid := coalesce((SELECT nspowner FROM pg_namespace WHERE nspname = 'tidemark'),
                        (SELECT CASE WHEN pg_has_role(relowner, 'USAGE') THEN quote_ident(current_user)::regrole::oid ELSE relowner END
                         FROM pg_class WHERE oid = sources[1]));
BEGIN
  RETURN coalesce(
    (SELECT format('%s %s', tidemark.qualified_name(c.oid), found.obstacle)
     FROM pg_class c, LATERAL (SELECT CASE
       WHEN c.relkind = 'f' THEN 'is a foreign table, whose changes cannot be logged'
       WHEN c.relkind = 'S' THEN 'is a sequence, whose changes cannot be logged'
       WHEN c.relkind = 'm' AND c.oid <> sources[1] AND NOT has_table_privilege(owner, c.oid, 'SELECT') THEN 'may be read only through another role''s view'
       WHEN c.relkind NOT IN ('r', 'p') THEN NULL
       WHEN c.relnamespace IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
         THEN 'is a system catalog, whose changes cannot be logged'
       WHEN NOT pg_has_role(owner, c.relowner, 'USAGE')
         THEN format('belongs to %1$s, and only its owner may add a log; to allow it: GRANT %1$s TO %2$s', c.relowner::regrole, owner::regrole)
       WHEN c.relpersistence = 'u' THEN 'is unlogged, so a crash would empty it unseen'
       WHEN c.relrowsecurity AND (c.relforcerowsecurity OR EXISTS (
              SELECT FROM pg_class v WHERE v.oid = ANY (sources) AND v.relkind = 'v' AND v.relowner <> owner))
         THEN 'has row security, which a log would bypass'
       WHEN EXISTS (
              SELECT FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attgenerated = 'v' AND EXISTS (
                SELECT FROM pg_depend d JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
                WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = c.oid AND d.refobjsubid = a.attnum AND r.ev_class = ANY (sources)
                OFFSET 0))
         THEN 'has a virtual generated column that the view reads, and that triggers cannot; make it STORED, or spell it out'
       WHEN c.relkind = 'r' AND c.relhassubclass AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)
         THEN 'has inheritance children, whose changes are not logged'
       WHEN c.relkind = 'p' AND EXISTS (
              SELECT FROM pg_partition_tree(c.oid) t JOIN pg_class leaf ON leaf.oid = t.relid
              WHERE leaf.relkind = 'f' OR leaf.relpersistence = 'u')
         THEN 'has a foreign or unlogged partition'
     END) AS found (obstacle)
     WHERE c.oid = ANY (sources) AND found.obstacle IS NOT NULL LIMIT 1),
    (SELECT format('function %s %s', r.routine, r.doubt) FROM tidemark.view_routines(sources) r WHERE r.doubt IS NOT NULL LIMIT 1)
  );
END $$;
