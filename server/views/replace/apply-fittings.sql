-- Gives a new relation the fittings of the one that it succeeds, and nothing that default privileges added.
-- Those of a column or role that is gone are left out.
CREATE OR REPLACE FUNCTION tidemark.apply_fittings(relation regclass, fittings jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  names text[] := ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = relation AND attnum > 0);
  statement text;
BEGIN
  FOR statement IN
    SELECT text FROM (
      SELECT DISTINCT 1, format('REVOKE ALL ON %s FROM %s', relation, CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END)
      FROM pg_class c, aclexplode(c.relacl) AS g WHERE c.oid = relation AND g.grantee <> c.relowner
      UNION ALL
      SELECT 2, format('ALTER VIEW %s OWNER TO %s', relation, owner) FROM to_regrole(fittings ->> 'owner') AS owner WHERE owner IS NOT NULL
      UNION ALL
      SELECT 3, format('COMMENT ON VIEW %s IS %L', relation, fittings ->> 'comment')
      UNION ALL
      SELECT 3, format('COMMENT ON COLUMN %s.%I IS %L', relation, c.name, c.comment)
      FROM jsonb_to_recordset(fittings -> 'columns') AS c (name text, comment text) WHERE c.name = ANY (names)
      UNION ALL
      SELECT 3, format('GRANT %s %s ON %s TO %s %s', g.privilege, '(' || quote_ident(g."column") || ')', relation, g.grantee,
                       CASE WHEN g.is_grantable THEN 'WITH GRANT OPTION' END)
      FROM jsonb_to_recordset(fittings -> 'grants') AS g ("column" text, privilege text, grantee text, is_grantable boolean)
      WHERE (g."column" IS NULL OR g."column" = ANY (names)) AND (g.grantee = 'PUBLIC' OR to_regrole(g.grantee) IS NOT NULL)
    ) AS step (place, text) ORDER BY place
  LOOP
    EXECUTE statement;
  END LOOP;
END $$;
