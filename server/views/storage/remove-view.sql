-- Removes a view with its history, and whatever only it read of its logs. Also takes what is left of one whose
-- objects were dropped by hand. It may lock tables, so it belongs in a set-up transaction.
CREATE OR REPLACE FUNCTION tidemark.remove_view(view_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  view tidemark.mviews := (SELECT v FROM tidemark.mviews v WHERE v.id = view_id);
  logs integer[];
BEGIN
  PERFORM FROM tidemark.mview_states s WHERE s.view_id = view_id FOR UPDATE;
  -- A native view is not Tidemark's to drop: it only loses its schedule and history.
  IF view.kind <> 'native' AND tidemark.view_relation(view_id) IS NOT NULL THEN
    EXECUTE format('DROP %s VIEW %s', CASE view.kind WHEN 'adopted' THEN 'MATERIALIZED' END, tidemark.view_relation(view_id));
  END IF;
  logs := ARRAY(SELECT r.log_id FROM tidemark.mlog_readers r WHERE r.view_id = view_id ORDER BY 1);
  DELETE FROM tidemark.mviews v WHERE v.id = view_id;
  PERFORM tidemark.drop_objects(format('^v%s_', view_id));
  PERFORM tidemark.trim_log(log_id) FROM unnest(logs) AS log_id;
  PERFORM tidemark.remove_view(view.source_id) WHERE view.source_id IS NOT NULL;
END $$;
