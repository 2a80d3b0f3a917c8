-- complete_refresh_reason() for those of some views that have one; NULL means all views. Those not in `inspected`
-- (NULL: all) count only if Tidemark's own tables show an obstacle, which spares a look at PostgreSQL's catalogs.
--
-- That look takes milliseconds, so views that left the same fingerprint, and so read the same tables, functions
-- and types, share one. The furthest ahead is looked at, as the others have whatever it has pending. Its finding
-- is put down to all of them only if the furthest behind has it too.
CREATE OR REPLACE FUNCTION tidemark.view_obstacles(view_ids integer[], inspected integer[])
RETURNS TABLE (view_id integer, reason text) LANGUAGE plpgsql STABLE ROWS 10 AS $$
DECLARE
  alike integer[];
BEGIN
  FOR alike IN
    SELECT array_agg(v.id ORDER BY tidemark.scn(s.position) DESC) FROM (
      SELECT r.view_id AS id, count(*) AS logs, bool_and(CASE
               WHEN (s.position).snapshot IS NULL THEN false
               WHEN l.kind = 'commit-scn' AND pg_snapshot_xmin((s.position).snapshot)
                    > greatest(pg_snapshot_xmax((l.purged_position).snapshot), (l.purged_position).xid, '1') THEN true
               ELSE tidemark.covers_in(l.kind, s.position, l.purged_position) IS NOT FALSE END) AS is_kept
      FROM tidemark.mlog_readers r JOIN tidemark.mlogs l ON l.id = r.log_id JOIN tidemark.mview_states s ON s.view_id = r.view_id
      WHERE view_ids IS NULL OR r.view_id = ANY (view_ids) GROUP BY r.view_id
    ) AS held
    RIGHT JOIN tidemark.mviews v ON v.id = held.id
    JOIN tidemark.mview_states s ON s.view_id = v.id
    WHERE (view_ids IS NULL OR v.id = ANY (view_ids))
      AND s.last_refresh_at IS NOT NULL AND v.holds_logs AND (held.logs > 0 OR v.changes_unlogged)
      AND (inspected IS NULL OR v.id = ANY (inspected) OR s.fingerprint IS NULL OR NOT held.is_kept)
    GROUP BY s.fingerprint - 'watched', CASE WHEN s.fingerprint IS NULL THEN v.id END, s.released_because, held.is_kept,
             v.compiled_shape, v.compiled_by, v.logs_read - held.logs, v.changes_unlogged
  LOOP
    reason := tidemark.complete_refresh_reason(alike[1]);
    CONTINUE WHEN reason IS NULL;
    IF cardinality(alike) = 1 OR reason = tidemark.complete_refresh_reason(alike[cardinality(alike)]) THEN
      RETURN QUERY SELECT unnest(alike), reason;
    ELSE
      RETURN QUERY SELECT id, own FROM unnest(alike) AS id, tidemark.complete_refresh_reason(id) AS own WHERE own IS NOT NULL;
    END IF;
  END LOOP;
END $$;
