-- Refreshes a view in the caller's transaction, and returns its row of tidemark.refresh_stats.
-- `method` overrides the view's own. With `nested`, the Tidemark views that it reads go first; at
-- READ COMMITTED each has its own snapshot, and is_synced says whether a commit came between them.
CREATE OR REPLACE FUNCTION tidemark.refresh(view regclass, method text DEFAULT NULL, nested boolean DEFAULT false)
RETURNS tidemark.refresh_stats
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
<<refresh_one>>
DECLARE
  view_id integer;
  name text := tidemark.qualified_name(view);
  detail text;
  stats tidemark.refresh_stats;
BEGIN
  PERFORM tidemark.require_unreplaced(view);
  view_id := tidemark.view_id(view);
  method := lower(btrim(method));
  IF method NOT IN ('fast', 'force', 'complete') THEN
    RAISE EXCEPTION 'unknown refresh method "%"', method
    USING ERRCODE = 'invalid_parameter_value', HINT = 'Use fast, force or complete.';
  ELSIF current_setting('transaction_isolation') = 'serializable' THEN
    RAISE EXCEPTION 'a view cannot be refreshed in a SERIALIZABLE transaction'
    USING ERRCODE = 'feature_not_supported',
          DETAIL = 'Reading a log at that level could abort the application''s writers.',
          HINT = 'Refresh at READ COMMITTED or REPEATABLE READ.';
  ELSIF current_setting('session_replication_role') = 'replica' THEN
    RAISE EXCEPTION 'a view cannot be refreshed while session_replication_role is replica'
    USING ERRCODE = 'feature_not_supported', DETAIL = 'That setting turns off the rules that a refresh runs in.',
          HINT = 'RESET session_replication_role first. Writes made under it are logged.';
  ELSIF NOT tidemark.view_is_intact(view_id) THEN
    PERFORM tidemark.require_relation(view_id);
    RAISE EXCEPTION '% cannot be refreshed: it was unbound, or something that its query reads was dropped', tidemark.view_name(view_id)
    USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Make it again from its saved text with `tidemark rebind`, or drop it.';
  END IF;
  IF nested THEN
    SELECT * INTO stats FROM tidemark.refresh_each(tidemark.upstream_first(ARRAY[view_id], true), method) AS done
    WHERE done.view_id = refresh_one.view_id;
    RETURN stats;
  END IF;
  BEGIN
    stats := tidemark.refresh_watched(view_id, method);
    PERFORM tidemark.write_audit('refresh', tidemark.view_name(view_id), concat_ws(': ', stats.method, stats.reason));
    RETURN stats;
  EXCEPTION WHEN unique_violation THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
    PERFORM tidemark.report_duplicate(view_id, detail);
  WHEN undefined_table THEN
    -- It waited for a swap, after which the name belongs to a view with another id.
    PERFORM tidemark.require_unreplaced(view);
    IF tidemark.view_name(view_id) IS NOT NULL THEN RAISE; END IF;
    RETURN tidemark.refresh(coalesce(to_regclass(name), tidemark.require_relation(view_id)), method);
  END;
END $$;
