-- Why a view's next refresh cannot be fast, short of reading its logs; NULL if nothing stands in the way.
CREATE OR REPLACE FUNCTION tidemark.complete_refresh_reason(view_id integer) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT coalesce(seen.obstacle, tidemark.position_obstacle(s, seen.fingerprint, reads_rows => false))
  FROM tidemark.mview_states s, tidemark.inspect_view(s.view_id) AS seen
  WHERE s.view_id = complete_refresh_reason.view_id
$$;
