-- A plain or materialized view, and after it every relation that it reads, directly or through plain views.
CREATE OR REPLACE FUNCTION tidemark.view_sources(definition regclass) RETURNS oid[]
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN ARRAY(
    WITH RECURSIVE source (relid) AS (
      SELECT definition::oid
      UNION
      SELECT coalesce(d.instead, d.refobjid) FROM source s, LATERAL (
        -- A real-time view stands for its definition; see tidemark.live_definition().
        SELECT d.refobjid, (
          SELECT to_regclass('tidemark.' || replace(live.relname, '_live', '_definition'))::oid FROM pg_catalog.pg_class live
          WHERE live.oid = d.refobjid AND live.relnamespace = to_regnamespace('tidemark') AND live.relname ~ '^v\d+_live$') AS instead
        FROM pg_catalog.pg_class c
        JOIN pg_catalog.pg_rewrite r ON r.ev_class = c.oid AND r.rulename = '_RETURN'
        JOIN pg_catalog.pg_depend d ON d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.objid = r.oid
        WHERE c.oid = s.relid AND (c.relkind = 'v' OR c.oid = definition) AND d.refclassid = 'pg_catalog.pg_class'::regclass
        OFFSET 0
      ) d
    )
    SELECT relid FROM source
  );
END $$;
