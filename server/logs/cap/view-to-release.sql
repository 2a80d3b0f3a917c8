-- The next FORCE view that a cap should release, if any. A log's size is no reason by itself: the view's own
-- unread rows must be what is over the cap. For the total budget that is the view whose log would shrink
-- most, provided that FAST views do not hold more than the budget anyway.
CREATE OR REPLACE FUNCTION tidemark.view_to_release(passed_over integer[])
RETURNS TABLE (view_id integer, refreshed_to tidemark.log_position, because text) LANGUAGE plpgsql STABLE AS $$
DECLARE
  budget bigint := tidemark.total_cap();
BEGIN
  RETURN QUERY
  SELECT h.view_id, h.refreshed_to,
         format('it was released because it held %s of the log of %s, whose cap is %s',
                pg_size_pretty(h.bytes), tidemark.log_name(a.log_id), pg_size_pretty(own_cap))
  FROM tidemark.cap_alerts a, tidemark.log_cap(a.log_id) AS own_cap, tidemark.reader_holds(a.log_id) AS h
  WHERE a.is_over AND h.refresh_method = 'force' AND h.bytes > own_cap AND h.view_id <> ALL (passed_over)
  ORDER BY h.bytes DESC, h.view_id LIMIT 1;
  IF FOUND OR (SELECT sum(tidemark.log_bytes(l.id, false)) > budget FROM tidemark.mlogs l) IS NOT TRUE THEN RETURN; END IF;

  RETURN QUERY
  WITH holds AS MATERIALIZED (
    SELECT l.id AS log_id, h.* FROM tidemark.mlogs l, tidemark.reader_holds(l.id) AS h
    WHERE (tidemark.policy_of(l.id)).size_cap IS DISTINCT FROM -1
  ), logs AS (
    SELECT h.log_id, max(h.bytes) AS held, coalesce(max(h.bytes) FILTER (WHERE h.refresh_method = 'fast'), 0) AS pinned
    FROM holds h GROUP BY h.log_id
  ), worst AS (
    SELECT h.* FROM holds h JOIN logs l USING (log_id)
    WHERE h.bytes > l.pinned AND (SELECT sum(held) > budget AND sum(pinned) <= budget FROM logs)
    ORDER BY h.bytes - l.pinned DESC, h.view_id LIMIT 1
  )
  -- If the worst is being refreshed, that will free more than releasing another would.
  SELECT w.view_id, w.refreshed_to,
         format('it was released because it held %s of the log of %s, and all logs together were over their budget of %s',
                pg_size_pretty(w.bytes), tidemark.log_name(w.log_id), pg_size_pretty(budget))
  FROM worst w WHERE w.view_id <> ALL (passed_over);
END $$;
