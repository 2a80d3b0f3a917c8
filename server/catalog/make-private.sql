-- Takes back what default privileges and PUBLIC were given on new objects whose names start with
-- `prefix`. Logs and stores hold copies of users' rows, so only the catalog's owner may read them.
CREATE OR REPLACE FUNCTION tidemark.make_private(prefix text, spared oid[] DEFAULT '{}') RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  -- Unlike starts_with(), a range lets one cached plan use the indexes on names.
  beyond text := prefix || '~';
  given record;
BEGIN
  FOR given IN
    SELECT o.oid, o.name, a.grantee, every(a.privilege_type = 'SELECT') AS only_reads
    FROM (
      SELECT oid, 'TABLE ' || oid::regclass, relowner, relacl FROM pg_class
      WHERE relnamespace = 'tidemark'::regnamespace AND relname >= prefix AND relname < beyond
      UNION ALL
      SELECT oid, 'ROUTINE ' || oid::regprocedure, proowner, coalesce(proacl, acldefault('f', proowner)) FROM pg_proc
      WHERE pronamespace = 'tidemark'::regnamespace AND proname >= prefix AND proname < beyond
      UNION ALL
      SELECT oid, 'SCHEMA tidemark', nspowner, nspacl FROM pg_namespace WHERE nspname = 'tidemark' AND prefix = ''
    ) AS o (oid, name, owner, acl), aclexplode(o.acl) AS a
    WHERE a.grantee <> o.owner AND o.oid NOT IN (SELECT unnest(spared)) GROUP BY 1, 2, 3
  LOOP
    IF given.only_reads THEN
      -- What tidemark.lend_storage() gave.
      CONTINUE WHEN EXISTS (
        SELECT FROM pg_depend d JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
        JOIN pg_class c ON c.oid = r.ev_class JOIN tidemark.mviews v ON v.relation = c.oid
        WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = given.oid AND c.relowner = given.grantee);
    END IF;
    EXECUTE format('REVOKE ALL ON %s FROM %s', given.name,
                   CASE WHEN given.grantee = 0 THEN 'PUBLIC' ELSE given.grantee::regrole::text END);
  END LOOP;
END $$;
