-- What condensing saved a view in its last hundred recorded refreshes: the log rows that they read, and how many
-- were left to apply.
CREATE OR REPLACE FUNCTION tidemark.condensing(view_id integer, OUT refreshes bigint, OUT log_rows bigint, OUT condensed_rows bigint)
LANGUAGE sql STABLE AS $$
  SELECT count(DISTINCT c.refresh_id), coalesce(sum(c.log_rows), 0), coalesce(sum(c.condensed_rows), 0)
  FROM tidemark.refresh_changes c
  WHERE c.log_rows > 0 AND c.condensed_rows IS NOT NULL AND c.refresh_id = ANY (ARRAY(
    SELECT s.id FROM tidemark.refresh_stats s WHERE s.view_id = condensing.view_id ORDER BY s.started_at DESC LIMIT 100))
$$;
