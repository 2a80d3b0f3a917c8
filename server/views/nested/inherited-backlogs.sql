-- tidemark.view_backlogs() with what each view inherits. A change is lacking from when it was made to a table:
-- while it waits for a view beneath, and after that view has passed it on. `own_since` counts only the view's
-- own logs, and `behind_since` both. A view that is behind only because of another is not fresh.
CREATE OR REPLACE FUNCTION tidemark.inherited_backlogs(view_ids integer[], inspected integer[] DEFAULT NULL)
RETURNS TABLE (view_id integer, state text, reason text, behind_since timestamptz, own_since timestamptz, is_refreshing boolean)
LANGUAGE plpgsql STABLE SET jit = off AS $$
DECLARE
  reached integer[] := CASE WHEN view_ids IS NOT NULL THEN tidemark.upstream_first(view_ids, true) END;
BEGIN
  RETURN QUERY
  WITH RECURSIVE own AS MATERIALIZED (
    SELECT * FROM tidemark.view_backlogs(reached, inspected)
  ), edge (reader, input) AS MATERIALIZED (
    SELECT * FROM tidemark.view_edges() WHERE reached IS NULL
    UNION ALL
    SELECT id, i.upstream_id FROM unnest(reached) AS id, tidemark.view_inputs(id) i
    WHERE cardinality(reached) > 1 AND i.upstream_id IS NOT NULL
  ), lack (reader, since, source, is_certain) AS (
    SELECT e.reader, o.behind_since, e.input, o.state <> 'unknown'
    FROM edge e JOIN own o ON o.view_id = e.input WHERE o.behind_since IS NOT NULL
    UNION
    -- A view that cannot tell what is pending may lack anything since the moment that it reflects.
    SELECT e.reader, CASE WHEN o.state IN ('stale', 'refreshing') THEN (
             SELECT min(p.made_at) FROM tidemark.passed_changes p WHERE p.view_id = e.input AND tidemark.is_pending(p.xid, p.seq, s.position)
           ) ELSE (s.sync_position).taken_at END, e.reader, o.state <> 'unknown'
    FROM edge e JOIN own o ON o.view_id = e.reader JOIN tidemark.mview_states s ON s.view_id = e.reader WHERE o.behind_since IS NOT NULL
    UNION
    SELECT e.reader, l.since, l.source, l.is_certain FROM lack l JOIN edge e ON e.input = l.reader
  ), inherited AS (
    SELECT l.reader, min(l.since) AS since, (array_agg(l.source ORDER BY l.is_certain DESC, l.since))[1] AS source, bool_or(l.is_certain) AS is_certain
    FROM lack l WHERE l.since IS NOT NULL GROUP BY l.reader
  )
  SELECT o.view_id,
         CASE WHEN o.state <> 'fresh' OR i.reader IS NULL THEN o.state WHEN i.is_certain THEN 'stale' ELSE 'unknown' END,
         CASE WHEN o.state <> 'fresh' OR i.reader IS NULL THEN o.reason
              ELSE format('it depends on %s, which %s behind', tidemark.view_name(i.source), CASE WHEN i.is_certain THEN 'is' ELSE 'may be' END) END,
         least(o.behind_since, i.since), o.behind_since, o.is_refreshing
  FROM own o LEFT JOIN inherited i ON i.reader = o.view_id
  WHERE view_ids IS NULL OR o.view_id = ANY (view_ids);
END $$;
