-- Views that have lost their objects, their plan or their position.
CREATE OR REPLACE FUNCTION tidemark.view_findings()
RETURNS TABLE (code text, view_id integer, message text, hint text, repair text)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN QUERY
  WITH unbound AS MATERIALIZED (SELECT v.id, reason FROM tidemark.mviews v, tidemark.rebind_reason(v.id) AS reason WHERE reason IS NOT NULL),
       intact AS MATERIALIZED (SELECT v.id, v.holds_logs, v.refresh_method FROM tidemark.mviews v WHERE tidemark.view_is_intact(v.id)),
       left_out AS MATERIALIZED (
         SELECT r.view_id, min(r.left_out_because) AS reason FROM tidemark.reader_positions r WHERE r.left_out_because IS NOT NULL GROUP BY 1)
  SELECT 'needs_rebind', u.id, format('%s does not follow its tables: %s.', tidemark.view_name(u.id), u.reason),
         format('Run `tidemark rebind %s`, which keeps its settings, indexes, grants and history, or drop it.', tidemark.view_name(u.id)), NULL
  FROM unbound u
  UNION ALL
  SELECT 'abandoned_build', id, format('The build of %s was cut short.', tidemark.view_name(id)), NULL, 'Drop what it had made.'
  FROM tidemark.abandoned_builds() AS id
  UNION ALL
  SELECT 'orphan_view', v.id,
         CASE WHEN tidemark.view_relation(v.id) IS NOT NULL
              THEN format('Something that %s reads was dropped, so it cannot be refreshed.', tidemark.view_name(v.id))
              WHEN tidemark.was_replaced(v.id)
              THEN format('%s was replaced by a plain view, with CREATE OR REPLACE VIEW. That view is left alone.', v.created_name)
              ELSE concat_ws(' ', format('%s was dropped behind Tidemark''s back.', v.created_name),
                             'Its OID now belongs to ' || tidemark.qualified_name(v.relation) || ', which has nothing to do with it.',
                             (SELECT 'Another object has its name now, and is left alone.' WHERE tidemark.name_is_taken(v.created_name))) END,
         NULL::text, 'Drop what is left of it, with its rows and history. Its query is kept in tidemark.audit.'
           || CASE WHEN v.kind <> 'maintained' THEN ''
                   WHEN tidemark.view_relation(v.id) IS NULL AND tidemark.name_is_taken(v.created_name)
                   THEN format(' To keep it instead, drop or rename what has its name, and then run `tidemark rebind %s`.', v.created_name)
                   ELSE ' To keep it, run `tidemark rebind` instead.' END
  FROM tidemark.mviews v WHERE v.id NOT IN (SELECT i.id FROM intact i UNION ALL SELECT u.id FROM unbound u)
  UNION ALL
  SELECT 'outdated_plan', v.id, format('The plan of %s is outdated or incomplete, so it cannot be refreshed fast.', tidemark.view_name(v.id)),
         NULL, 'Compile it again. Its next refresh is complete.'
  FROM intact v WHERE tidemark.plan_is_outdated(v.id)
  UNION ALL
  SELECT 'no_position', v.id, format('%s holds no log: %s.', tidemark.view_name(v.id), o.reason), 'Refresh it when there is time for that.', NULL
  FROM left_out o JOIN intact v ON v.id = o.view_id LEFT JOIN tidemark.mview_states s ON s.view_id = v.id
  WHERE v.holds_logs AND (s.view_id IS NULL OR s.last_refresh_at IS NOT NULL) AND NOT tidemark.reads_stopped_log(o.view_id)
  UNION ALL
  SELECT 'needs_complete', b.view_id, format('%s is FAST, and its refreshes fail because %s.', tidemark.view_name(b.view_id), b.reason),
         'Refresh it once with method complete. If that does not help, make it FORCE.', NULL
  FROM tidemark.view_backlogs(ARRAY(
    SELECT v.id FROM intact v JOIN tidemark.mview_states s ON s.view_id = v.id
    WHERE v.refresh_method = 'fast' AND (s.position).snapshot IS NOT NULL AND v.id NOT IN (SELECT o.view_id FROM left_out o))) AS b
  WHERE CASE WHEN b.state = 'needs complete refresh' THEN (tidemark.inspect_view(b.view_id)).obstacle IS NULL END;
END $$;
