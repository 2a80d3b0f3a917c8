-- How the catalog's owner gets the rights of a table's owner; NULL if it has them. As in `tidemark preflight`,
-- membership is not advised if it would be circular, or would hand out a superuser.
CREATE OR REPLACE FUNCTION tidemark.ownership_advice(base regclass, OUT owner regrole, OUT hint text)
LANGUAGE sql STABLE AS $$
  SELECT c.relowner::regrole, 'Have an administrator run: ' || CASE
    WHEN theirs.rolsuper OR pg_has_role(theirs.oid, ours.oid, 'MEMBER')
    THEN format('ALTER TABLE %s OWNER TO %I;', tidemark.qualified_name(base), ours.rolname)
    ELSE concat(CASE WHEN NOT ours.rolinherit THEN format('ALTER ROLE %I INHERIT; ', ours.rolname) END,
                format('GRANT %I TO %I;', theirs.rolname, ours.rolname)) END
  FROM pg_catalog.pg_class c JOIN pg_catalog.pg_roles theirs ON theirs.oid = c.relowner,
       pg_catalog.pg_namespace n JOIN pg_catalog.pg_roles ours ON ours.oid = n.nspowner
  WHERE c.oid = base AND n.nspname = 'tidemark' AND NOT pg_has_role(ours.oid, c.relowner, 'USAGE')
$$;
