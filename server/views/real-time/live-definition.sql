-- If a relation is a real-time view, its definition. Another view that reads it is planned over that, since
-- the stored rows are not what it shows.
CREATE OR REPLACE FUNCTION tidemark.live_definition(relation oid) RETURNS regclass
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT to_regclass(format('tidemark.v%s_definition', v.id)) FROM tidemark.mviews v
    JOIN pg_catalog.pg_rewrite r ON r.ev_class = v.relation
    JOIN pg_catalog.pg_depend d ON d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.objid = r.oid
    WHERE v.relation = live_definition.relation AND d.refobjid = to_regclass(format('tidemark.v%s_live', v.id)) LIMIT 1
  );
END $$;
