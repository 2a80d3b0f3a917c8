-- Public: gives up a view's hold on its logs, which makes its next refresh complete. Returns false, having
-- changed nothing, if it held none.
CREATE OR REPLACE FUNCTION tidemark.release(view regclass) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '1s' AS $$
DECLARE
  target integer := tidemark.view_id(view);
BEGIN
  PERFORM FROM tidemark.mview_states s WHERE s.view_id = target FOR NO KEY UPDATE;
  IF NOT EXISTS (SELECT FROM tidemark.reader_positions r WHERE r.view_id = target AND r.left_out_because IS NULL) THEN
    RETURN false;
  END IF;
  PERFORM tidemark.release_view(target, format('it was released by %s', session_user));
  RETURN true;
EXCEPTION WHEN lock_not_available THEN
  RAISE '% was not released, because it is being refreshed.', tidemark.view_name(target)
    USING ERRCODE = 'object_in_use', HINT = 'That refresh will let go of its logs. Wait for it, or cancel it and release again.';
END $$;
