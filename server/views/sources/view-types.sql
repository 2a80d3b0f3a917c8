-- What the types and text search configurations that some plain views use look like now. Altering one
-- changes a query's answer with no write to a table. Each enum label has its own key, so adding one is free.
CREATE OR REPLACE FUNCTION tidemark.view_types(views oid[]) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  types oid[];
  searches oid[] := nullif(ARRAY(SELECT oid FROM pg_ts_config WHERE oid >= 16384 UNION ALL SELECT oid FROM pg_ts_dict WHERE oid >= 16384), '{}');
BEGIN
  SELECT array_agg(used.type) FILTER (WHERE used.type >= 16384) INTO types
  FROM unnest(views) AS v (relid), LATERAL (
    SELECT d.refclassid, d.refobjid, d.refobjsubid
    FROM pg_rewrite r JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
    WHERE r.ev_class = v.relid OFFSET 0
  ) d, LATERAL (SELECT CASE d.refclassid
    WHEN 'pg_type'::regclass THEN d.refobjid
    WHEN 'pg_proc'::regclass THEN (SELECT p.prorettype FROM pg_proc p WHERE p.oid = d.refobjid)
    WHEN 'pg_class'::regclass THEN (SELECT a.atttypid FROM pg_attribute a WHERE a.attrelid = d.refobjid AND a.attnum = d.refobjsubid)
  END OFFSET 0) AS used (type);
  -- A configuration or dictionary can be chosen by a setting, a column or a function, so any use of text search counts for all.
  -- These are the OIDs of tsvector, tsquery, regconfig and regdictionary.
  IF searches IS NOT NULL THEN
    IF NOT EXISTS (SELECT FROM pg_rewrite r WHERE r.ev_class = ANY (views) AND r.ev_action::text ~ ':(funcresult|const|var)type (3614|3615|3734|3769) ')
       AND NOT EXISTS (SELECT FROM tidemark.view_routines(views) r WHERE tidemark.routine_body(r.routine) ~* 'tsvector|tsquery|\mts_') THEN
      searches := NULL;
    END IF;
  END IF;
  IF types IS NULL AND searches IS NULL THEN
    RETURN '{}';
  END IF;
  RETURN (
    WITH RECURSIVE reached (oid) AS (
      SELECT unnest(types)
      UNION
      SELECT part.oid FROM reached r JOIN pg_type t ON t.oid = r.oid, LATERAL (
        VALUES (t.typelem), (t.typbasetype)
        UNION ALL SELECT a.atttypid FROM pg_attribute a WHERE a.attrelid = t.typrelid
        UNION ALL SELECT g.rngsubtype FROM pg_range g WHERE t.oid IN (g.rngtypid, g.rngmultitypid)
      ) AS part (oid)
      WHERE part.oid >= 16384
    )
    SELECT jsonb_object_agg(key, version) FROM (
      -- Never empty, which would say that there is nothing to look at again.
      SELECT 'any', ''
      UNION ALL
      SELECT 'label ' || e.oid, e.enumlabel::text FROM reached r JOIN pg_enum e ON e.enumtypid = r.oid
      UNION ALL
      SELECT 'fields ' || t.oid, (
        SELECT string_agg(format('%I %s', a.attname, a.atttypid), ',' ORDER BY a.attnum)
        FROM pg_attribute a WHERE a.attrelid = t.typrelid AND a.attnum > 0)
      FROM reached r JOIN pg_type t ON t.oid = r.oid WHERE t.typrelid <> 0
      UNION ALL
      SELECT 'search ' || c.oid, (
        SELECT md5(string_agg(concat_ws(' ', m.maptokentype, m.mapdict, d.dictinitoption), ',' ORDER BY m.maptokentype, m.mapseqno))
        FROM pg_ts_config_map m JOIN pg_ts_dict d ON d.oid = m.mapdict WHERE m.mapcfg = c.oid)
      FROM pg_ts_config c WHERE c.oid = ANY (searches)
      UNION ALL
      SELECT 'dictionary ' || d.oid, d.dictinitoption FROM pg_ts_dict d WHERE d.oid = ANY (searches)
    ) AS seen (key, version));
END $$;
