-- Refreshes views in the order given. Whether they share a snapshot depends on the isolation level.
CREATE OR REPLACE FUNCTION tidemark.refresh_each(view_ids integer[], method text) RETURNS SETOF tidemark.refresh_stats
LANGUAGE plpgsql AS $$
DECLARE
  view_id integer;
BEGIN
  PERFORM tidemark.lock_views(view_ids);
  FOREACH view_id IN ARRAY view_ids LOOP
    RETURN NEXT tidemark.refresh(tidemark.require_relation(view_id), method);
  END LOOP;
END $$;
