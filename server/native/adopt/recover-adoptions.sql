-- After a schema-only restore, finds each adopted view again by the real-time view that it reads.
CREATE OR REPLACE FUNCTION tidemark.recover_adoptions() RETURNS void
LANGUAGE sql AS $$
  SELECT tidemark.enrol_adopted(min(reader.oid), v.id)
  FROM tidemark.mviews v
  JOIN pg_catalog.pg_class live ON live.oid = v.relation AND live.relnamespace = 'tidemark'::regnamespace
  JOIN pg_catalog.pg_depend d ON d.refobjid = live.oid AND d.classid = 'pg_catalog.pg_rewrite'::regclass
  JOIN pg_catalog.pg_rewrite r ON r.oid = d.objid
  JOIN pg_catalog.pg_class reader ON reader.oid = r.ev_class AND reader.relkind = 'm'
  WHERE NOT EXISTS (SELECT FROM tidemark.mviews a WHERE a.source_id = v.id)
  GROUP BY v.id
$$;
