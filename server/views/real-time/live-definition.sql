-- If a relation is a real-time view, its definition. Another view that reads it is planned over that, since
-- the stored rows are not what it shows.
CREATE OR REPLACE FUNCTION tidemark.live_definition(relation oid) RETURNS regclass
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT to_regclass('tidemark.' || replace(live.relname, '_live', '_definition')) FROM pg_catalog.pg_rewrite r
    JOIN pg_catalog.pg_depend d ON d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.objid = r.oid
    JOIN pg_catalog.pg_class live ON live.oid = d.refobjid AND live.relnamespace = to_regnamespace('tidemark')
    WHERE r.ev_class = relation AND live.oid <> relation AND live.relname ~ '^v\d+_live$' LIMIT 1
  );
END $$;
