-- Keeps a copy of a view's fittings, in case a DROP … CASCADE takes the view, and returns the latest that are
-- known. A new owner is lent the storage. It writes only after a change, and waits for nobody.
CREATE OR REPLACE FUNCTION tidemark.save_fittings(view_id integer) RETURNS jsonb
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  saved jsonb := (SELECT s.fittings FROM tidemark.mview_states s WHERE s.view_id = view_id);
  present jsonb := coalesce(tidemark.describe_fittings(view_id, saved), saved);
BEGIN
  IF present IS DISTINCT FROM saved THEN
    UPDATE tidemark.mview_states s SET fittings = present
    WHERE s.view_id = (SELECT free.view_id FROM tidemark.mview_states free WHERE free.view_id = view_id FOR NO KEY UPDATE SKIP LOCKED);
    -- Only under that row's lock, since the second of two concurrent GRANTs fails.
    IF FOUND AND present -> 'owner' <> saved -> 'owner' THEN
      PERFORM tidemark.lend_storage(view_id);
    END IF;
    UPDATE tidemark.mviews v SET created_name = present ->> 'name' WHERE v.id = (
      SELECT free.id FROM tidemark.mviews free WHERE free.id = view_id AND free.created_name <> present ->> 'name' FOR NO KEY UPDATE SKIP LOCKED);
  END IF;
  RETURN present;
END $$;
