-- Runs REFRESH MATERIALIZED VIEW, CONCURRENTLY where PostgreSQL allows it, and records it. PostgreSQL runs
-- the query as the view's owner.
CREATE OR REPLACE FUNCTION tidemark.refresh_native(view_id integer, requested text) RETURNS tidemark.refresh_stats
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  view tidemark.mviews := (SELECT v FROM tidemark.mviews v WHERE v.id = view_id);
  name text := tidemark.view_name(view_id);
  callers_settings jsonb := (SELECT jsonb_object_agg(key, current_setting(key)) FROM jsonb_object_keys(view.pinned_settings) AS key);
  obstacle text;
  before record := tidemark.rows_written(view.relation);
  discarded bigint := 0;
  stats tidemark.refresh_stats;
BEGIN
  IF requested = 'fast' AND view.kind = 'native' THEN
    RAISE EXCEPTION '% cannot be refreshed fast: it is a native materialized view', name
    USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Take it over with `tidemark adopt`.';
  END IF;
  INSERT INTO tidemark.mview_states (view_id) SELECT view_id
  WHERE NOT EXISTS (SELECT FROM tidemark.mview_states s WHERE s.view_id = view_id) ON CONFLICT DO NOTHING;
  SELECT tidemark.scn(s.position) INTO stats.previous_scn FROM tidemark.mview_states s WHERE s.view_id = view_id FOR NO KEY UPDATE;
  PERFORM tidemark.begin_notes(tidemark.stats_level(view_id)), tidemark.take_position(view_id, NULL);
  obstacle := tidemark.concurrent_obstacle(view.relation);
  stats.started_at := clock_timestamp();
  IF obstacle IS NOT NULL AND (SELECT c.relispopulated AND has_table_privilege(c.oid, 'SELECT') FROM pg_class c WHERE c.oid = view.relation) THEN
    EXECUTE 'SELECT count(*) FROM ' || name INTO discarded;
  END IF;

  PERFORM set_config(key, value, true) FROM jsonb_each_text(view.pinned_settings);
  EXECUTE pg_catalog.concat('REFRESH MATERIALIZED VIEW ', CASE WHEN obstacle IS NULL THEN 'CONCURRENTLY ' END, name);
  PERFORM pg_catalog.set_config(key, value, true) FROM pg_catalog.jsonb_each_text(callers_settings);

  PERFORM tidemark.note_native_identity(view_id);
  SELECT view_id, after.added - before.added, after.removed - before.removed + discarded
  INTO stats.view_id, stats.rows_added, stats.rows_removed FROM tidemark.rows_written(view.relation) AS after;
  stats.method := 'complete';
  stats.reason := CASE view.kind WHEN 'adopted' THEN 'it is copied from its real-time view' ELSE 'it is a native materialized view' END
    || coalesce('; readers waited, because ' || obstacle, '; refreshed concurrently');
  stats.duration_ms := 1000 * extract(epoch FROM clock_timestamp() - stats.started_at);
  UPDATE tidemark.mview_states s SET complete_ms = stats.duration_ms WHERE s.view_id = view_id
  RETURNING tidemark.scn(s.position) INTO stats.refresh_scn;
  RETURN tidemark.record_refresh(stats);
END $$;
