-- Gives a view its catalog rows back after a schema-only restore. It is left without a plan or a position.
-- A dump without comments still has the pinned settings, on the function that refills the view.
CREATE OR REPLACE FUNCTION tidemark.recover_view(view_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  definition regclass := to_regclass(format('tidemark.v%s_definition', view_id));
  relation regclass := (
    SELECT min(c.oid) FROM pg_depend d
    JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid JOIN pg_class c ON c.oid = r.ev_class
    WHERE d.refobjid IN (to_regclass(format('tidemark.v%s_result', view_id)), to_regclass(format('tidemark.v%s_live', view_id)))
      AND (c.relnamespace <> 'tidemark'::regnamespace OR starts_with(c.relname, 'live_')));
  settings jsonb := coalesce(obj_description(definition, 'pg_class')::jsonb, jsonb_build_object(
    'created_name', coalesce(tidemark.qualified_name(relation), format('tidemark.v%s_result', view_id)),
    'query', coalesce(pg_get_viewdef(definition), ''),
    'refresh_method', 'force',
    'real_time', to_regclass(format('tidemark.v%s_live', view_id)) IS NOT NULL,
    'pinned_settings', (
      SELECT coalesce(jsonb_object_agg(o.option_name, o.option_value) - 'work_mem', '{}')
      FROM pg_proc p, pg_options_to_table(p.proconfig) o
      WHERE p.oid = to_regproc(format('tidemark.v%s_refill1', view_id)))));
BEGIN
  settings := settings || jsonb_build_object('id', view_id, 'relation', coalesce(relation::oid, 0));
  EXECUTE (
    SELECT format('INSERT INTO tidemark.mviews (%1$s) OVERRIDING SYSTEM VALUE
                   SELECT %1$s FROM jsonb_populate_record(NULL::tidemark.mviews, $1)', string_agg(quote_ident(attname), ', '))
    FROM pg_attribute WHERE attrelid = 'tidemark.mviews'::regclass AND settings ? attname AND attgenerated = ''
  ) USING settings;
  INSERT INTO tidemark.mview_states (view_id) VALUES (view_id);
  PERFORM tidemark.drop_plan(view_id);
END $$;
