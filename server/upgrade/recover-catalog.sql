-- Makes an empty catalog agree with the objects that a schema-only restore left beside it. The logs hold
-- nothing that a view could go on from, so they are dropped, and compiling the views makes new ones.
CREATE OR REPLACE FUNCTION tidemark.recover_catalog() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  names name[] := ARRAY(SELECT relname FROM pg_class WHERE relnamespace = 'tidemark'::regnamespace);
BEGIN
  PERFORM tidemark.recover_view(id::integer) FROM unnest(names) AS name, substring(name FROM '^v(\d+)_result$') AS id
  WHERE id::integer NOT IN (SELECT v.id FROM tidemark.mviews v) AND id IS NOT NULL;
  PERFORM setval(pg_get_serial_sequence('tidemark.mviews', 'id'), max(id)) FROM tidemark.mviews;
  PERFORM tidemark.recover_adoptions();
  PERFORM tidemark.drop_log(id::integer) FROM unnest(names) AS name, substring(name FROM '^log_(\d+)_table$') AS id
  WHERE id::integer NOT IN (SELECT l.id FROM tidemark.mlogs l) AND id IS NOT NULL;
END $$;
