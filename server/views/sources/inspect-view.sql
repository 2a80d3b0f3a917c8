-- Looks at everything that triggers cannot see.
--
-- `obstacle` says why the view cannot be refreshed fast for as long as things stay as they are.
-- Otherwise `fingerprint` describes them: tidemark.position_obstacle() compares it with the one that
-- the last refresh left. Whatever is looked at here must also be in tidemark.catalog_digest(), which spares
-- most calls the work. Sequential scans are off because its plans are kept while the catalogs grow.
CREATE OR REPLACE FUNCTION tidemark.inspect_view(view_id integer, OUT obstacle text, OUT fingerprint jsonb)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off SET jit = off AS $$
#variable_conflict use_variable
DECLARE
  known jsonb := (SELECT s.fingerprint FROM tidemark.mview_states s WHERE s.view_id = view_id);
  watched jsonb := known -> 'watched';
  sources oid[];
  reader record;
  base regclass;
  triggers record;
  origins jsonb := '{}';
  tables jsonb := '{}';
  marks jsonb := '{}';
BEGIN
  IF watched ? 'digest' AND watched ->> 'digest' = tidemark.catalog_digest(
       view_id, (watched ->> 'tables')::oid[], (watched ->> 'views')::oid[], (watched ->> 'own')::oid[]) THEN
    fingerprint := known;
    IF known -> 'types' <> '{}' THEN
      fingerprint['types'] := tidemark.view_types(tidemark.view_sources(tidemark.view_definition(view_id)));
    END IF;
    RETURN;
  END IF;

  sources := tidemark.view_sources(to_regclass(format('tidemark.v%s_definition', view_id)));
  SELECT CASE
    WHEN tidemark.plan_is_outdated(view_id)
      THEN 'Tidemark was upgraded, a view that it reads was replaced or restored, or part of its plan is gone, and `tidemark refresh` has not compiled it again yet'
    ELSE coalesce(v.complete_only_reason, tidemark.source_obstacle(sources)) END
  INTO obstacle FROM tidemark.mviews v WHERE v.id = view_id;
  IF obstacle IS NOT NULL THEN
    RETURN;
  END IF;

  FOR reader IN SELECT r.log_id, r.columns FROM tidemark.mlog_readers r WHERE r.view_id = view_id LOOP
    obstacle := tidemark.stop_obstacle(reader.log_id);
    IF obstacle IS NOT NULL THEN
      RETURN;
    END IF;
    base := tidemark.log_base_table(reader.log_id);
    triggers := tidemark.log_triggers(reader.log_id, base);
    IF base IS NULL OR to_regclass(format('tidemark.log_%s', reader.log_id)) IS NULL
       OR to_regclass(format('tidemark.log_%s_open', reader.log_id)) IS NULL
       OR EXISTS (SELECT FROM unnest(reader.columns) c WHERE to_regclass(format('tidemark.log_%s_%s', reader.log_id, c)) IS NULL)
       OR tidemark.missing_stones(reader.log_id) <> '{}' THEN
      obstacle := 'part of a log that it reads was dropped; `tidemark doctor --fix` makes a new one';
      RETURN;
    ELSIF triggers.sound IS NOT TRUE THEN
      obstacle := format('the log''s triggers on %s are missing, disabled or altered, and `tidemark refresh` has not put them back yet',
                         tidemark.qualified_name(base));
      RETURN;
    END IF;
    origins := origins || jsonb_build_object(reader.log_id, tidemark.log_origin(reader.log_id));
    tables := tables || jsonb_build_object(reader.log_id, jsonb_build_object(
      'version', triggers.version, 'newest', triggers.newest, 'partitioned', tidemark.is_partitioned(base),
      'stop', (tidemark.last_stop(reader.log_id)).id));
    marks := marks || jsonb_build_object(reader.log_id, tidemark.table_marks(base));
  END LOOP;

  fingerprint := jsonb_build_object(
    'origins', origins,
    'tables', tables,
    'marks', marks,
    'routines', (SELECT coalesce(jsonb_object_agg(r.routine::oid, r.version), '{}') FROM tidemark.view_routines(sources) r),
    'types', tidemark.view_types(sources));
  IF fingerprint -> 'routines' = '{}' THEN
    fingerprint['watched'] := tidemark.list_watched(view_id, sources);
  END IF;
END $$;
