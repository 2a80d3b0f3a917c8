-- What is wrong with a log's readers, columns and triggers. `repair` says what `doctor --fix` would do.
CREATE OR REPLACE FUNCTION tidemark.log_findings(log_id integer)
RETURNS TABLE (code text, message text, repair text) LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
DECLARE
  name text := tidemark.log_name(log_id);
  base regclass := tidemark.log_base_table(log_id);
  damage text := tidemark.log_damage(log_id);
  readers record;
BEGIN
  SELECT count(*) FILTER (WHERE is_intact) AS intact, bool_and(NOT v.holds_logs) FILTER (WHERE is_intact) AS all_complete,
         string_agg(tidemark.view_name(v.id), ', ' ORDER BY v.id) FILTER (WHERE NOT is_intact) AS gone
  INTO readers
  FROM tidemark.mlog_readers r JOIN tidemark.mviews v ON v.id = r.view_id, tidemark.view_is_intact(v.id) AS is_intact
  WHERE r.log_id = log_id;

  IF readers.intact = 0 AND base IS NULL THEN
    RETURN QUERY SELECT 'orphan_log', format('The table of the log of %s is gone.', name)
      || CASE WHEN tidemark.name_is_taken(name)
              THEN ' Another object has its name now, and has nothing to do with this log.' ELSE '' END, 'Drop the log.';
  ELSIF readers.intact = 0 THEN
    RETURN QUERY SELECT 'unread_log', format('No view reads the log of %s, and writers still pay for it.', name), 'Drop the log and its triggers.';
  ELSIF readers.all_complete THEN
    RETURN QUERY SELECT 'complete_readers', format('Every view on the log of %s is COMPLETE, and writers still pay for it.', name),
      'Drop the log, and those views'' fast plans.';
  ELSIF damage IS NOT NULL THEN
    RETURN QUERY SELECT 'damaged_log', format('%s, a part of the log of %s, was dropped.', damage, name),
      'Make a new log, with the default policy. The next refresh of its views is complete.';
  ELSE
    RETURN QUERY
    SELECT 'orphan_dependency', format('The log of %s still lists as readers views that are gone: %s.', name, readers.gone),
           'Remove them from its readers.' WHERE readers.gone IS NOT NULL
    UNION ALL
    SELECT 'unread_columns',
           format('The log of %s holds columns that no view reads: %s.', name, string_agg(coalesce(quote_ident(c.name), 'a dropped one'), ', ')),
           'Stop logging them.'
    FROM tidemark.log_columns(log_id) c
    WHERE NOT EXISTS (SELECT FROM tidemark.mlog_readers r
                      WHERE r.log_id = log_id AND c.log_column = ANY (r.columns) AND tidemark.view_is_intact(r.view_id))
    HAVING count(*) > 0
    UNION ALL
    SELECT 'broken_triggers', format('The log''s triggers on %s are missing, disabled or altered, so changes go unlogged.', name),
           'Put them back. Its views then need a complete refresh, which a FAST view makes only when asked.'
    WHERE (tidemark.log_triggers(log_id, base)).sound IS NOT TRUE;
  END IF;
END $$;
