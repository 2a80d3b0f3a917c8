-- What to give tidemark.catalog_digest() for a view that has just passed inspection, and the digest now. NULL if
-- it reads anything but plain tables and views, as the digest does not cover those.
CREATE OR REPLACE FUNCTION tidemark.list_watched(view_id integer, sources oid[]) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
DECLARE
  tables oid[] := ARRAY(SELECT c.oid FROM pg_catalog.pg_class c WHERE c.oid = ANY (sources) AND c.relkind = 'r');
  views oid[] := ARRAY(SELECT c.oid FROM pg_catalog.pg_class c WHERE c.oid = ANY (sources) AND c.relkind = 'v');
  own oid[];
BEGIN
  IF NOT sources <@ (tables || views) THEN
    RETURN NULL;
  END IF;
  views := views || ARRAY(SELECT to_regclass(format('tidemark.v%s_%s', view_id, way))::oid FROM unnest('{refill,rebuild,fast}'::text[]) AS way);
  own := ARRAY(
    SELECT to_regclass(concat_ws('_', 'tidemark.log', r.log_id, part))::oid
    FROM tidemark.mlog_readers r, unnest(ARRAY[NULL, 'open', 'table'] || r.columns) AS part WHERE r.view_id = view_id);
  RETURN jsonb_build_object('tables', tables::text, 'views', views::text, 'own', own::text,
                            'digest', tidemark.catalog_digest(view_id, tables, views, own));
END $$;
