-- Opens a complete refresh by moving the view's position to the snapshot that it will read. Only one
-- that also fills the plan's own stores leaves a fingerprint, and so lets a fast refresh follow.
CREATE OR REPLACE FUNCTION tidemark.begin_complete(view_id integer, fills_stores boolean) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
  seen record := tidemark.inspect_view(view_id);
BEGIN
  IF fills_stores AND seen.obstacle IS NOT NULL THEN
    PERFORM tidemark.needs_complete(seen.obstacle);
  END IF;
  PERFORM tidemark.take_position(view_id, CASE WHEN fills_stores THEN seen.fingerprint END);
END $$;
