-- Takes back what default privileges and PUBLIC were given on new objects whose names start with
-- `prefix`. Logs and stores hold copies of users' rows, so only the catalog's owner may read them.
CREATE OR REPLACE FUNCTION tidemark.make_private(prefix text, spared oid[] DEFAULT '{}') RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  statement text;
BEGIN
  FOR statement IN
    SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', o.name,
                           CASE WHEN a.grantee = 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END)
    FROM (
      SELECT oid, 'TABLE ' || oid::regclass, relowner, relacl FROM pg_class
      WHERE relnamespace = 'tidemark'::regnamespace AND starts_with(relname, prefix)
      UNION ALL
      SELECT oid, 'ROUTINE ' || oid::regprocedure, proowner, coalesce(proacl, acldefault('f', proowner)) FROM pg_proc
      WHERE pronamespace = 'tidemark'::regnamespace AND starts_with(proname, prefix)
      UNION ALL
      SELECT oid, 'SCHEMA tidemark', nspowner, nspacl FROM pg_namespace WHERE nspname = 'tidemark' AND prefix = ''
    ) AS o (oid, name, owner, acl), aclexplode(o.acl) AS a
    WHERE a.grantee <> o.owner AND o.oid <> ALL (spared) AND NOT EXISTS (
      -- What tidemark.lend_storage() gave.
      SELECT FROM pg_depend d JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
      JOIN pg_class c ON c.oid = r.ev_class JOIN tidemark.mviews v ON v.relation = c.oid
      WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = o.oid AND c.relowner = a.grantee AND a.privilege_type = 'SELECT')
  LOOP
    EXECUTE statement;
  END LOOP;
END $$;
